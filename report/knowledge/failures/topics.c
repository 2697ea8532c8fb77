#include "report/knowledge/failures/topics.h"

#include "report/base/memory.h"
#include "report/base/text.h"

/* The findings that say why the GPU cannot be used at all, and why a library was not loaded. */
#define NO_GPU "no-driver no-device stub-driver driver-mismatch driver-too-old cpu-build "
#define NOT_FOUND                                                                                  \
    "library-missing wrong-version off-path path-mistake name-mismatch stale-ld-cache "
#define UNFIT "shadowed mixed-install wheel-clash broken-file package-mismatch symbol-version "

#define ASK_NVIDIA_SMI .check = "See what the driver's own tool finds:", .command = "nvidia-smi"
#define ASK_WHO_HOLDS .check = "See what else uses the GPU:", .command = "nvidia-smi"
#define ASK_PACKAGES .check = "See what the job's Python has:", .command = "python -m pip list -v"
#define ASK_NVCC .check = "See which release of nvcc is used:", .command = "nvcc --version"
#define ASK_DOCTOR                                                                                 \
    .check = "Have the job's environment checked, on its machine:", .command = "cudatrace doctor"
#define ASK_NCCL                                                                                   \
    .check = "Run again with this, and NCCL says which on a line with WARN:",                      \
    .settings = "NCCL_DEBUG=WARN"

#define TOPIC(id, reported_as, others, text, ...)                                                  \
    {.name = id,                                                                                   \
     .finding = reported_as,                                                                       \
     .explained_by = others,                                                                       \
     .headline = text,                                                                             \
     .causes = __VA_ARGS__},

static const struct topic topics[] = {
#include "report/knowledge/failures/device_topics.def"
#include "report/knowledge/failures/job_topics.def"
#include "report/knowledge/failures/library_topics.def"
};

const struct topic *topic_at(size_t index)
{
    return index < COUNT(topics) ? &topics[index] : NULL;
}

const struct topic *topic_find(const char *name)
{
    for (size_t i = 0; name && i < COUNT(topics); i++)
        if (text_equal(topics[i].name, name))
            return &topics[i];
    return NULL;
}

unsigned topic_asks(const struct topic *topic)
{
    unsigned asks = 0;
    for (size_t i = 0; topic && i < MOST_CAUSES; i++)
        asks |= cause_at(topic->causes[i])->asks;
    for (size_t i = 0; topic && i < MOST_RARE_CAUSES; i++)
        asks |= cause_at(topic->rare[i])->asks;
    return asks;
}

bool topic_is_explained_by(const struct topic *topic, const char *finding)
{
    return text_equal(topic->finding, finding) || text_has_word(topic->explained_by, finding);
}
