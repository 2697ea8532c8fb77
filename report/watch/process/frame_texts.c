/* Each release of Python keeps variables and attributes in another way. So, as a conservative
 * garbage collector does, this takes every word near an object for a possible address. */
#include "report/watch/process/frame_texts.h"

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/watch/process/code_names.h"

/* Up to 3.10 a frame's variables follow 45 other words. From 3.11 on, what leads to an object's
 * attributes lies up to four words before it. */
enum { FRAME_WORDS = 64, WORDS_BEFORE = 4, OBJECT_WORDS = 24, MOST_OBJECTS = 32768, FARTHEST = 4 };

struct reached {
    uint64_t address;
    int distance;
};

struct search {
    struct remote *remote;
    const struct interpreter *interpreter;
    LIST(struct reached) queue;
    struct map seen;
};

/* Some releases keep flags in an address's low bits, and 3.12 marks one by taking 1 from it. */
static uint64_t address_of(uint64_t word)
{
    return (word + 1) & ~(uint64_t)7;
}

static bool is_first_sight(struct search *search, uint64_t address)
{
    return map_add_once(&search->seen, text_format("%llx", (unsigned long long)address));
}

static void words_follow(struct search *search, uint64_t first, size_t count, int distance)
{
    uint64_t word;
    for (size_t i = 0; i < count && search->queue.count < MOST_OBJECTS; i++)
        if (remote_word(search->remote, first + i * sizeof word, &word) && word > UINT16_MAX &&
            word <= INT64_MAX && is_first_sight(search, address_of(word)))
            *LIST_ADD(search->queue) = (struct reached){address_of(word), distance};
}

const char *frame_texts_search(struct remote *remote, const struct interpreter *interpreter,
                               uint64_t frame, text_taker *take, const void *data)
{
    struct search search = {remote, .interpreter = interpreter};
    /* The caller's variables are about other things. */
    uint64_t caller;
    if (remote_word(remote, frame + interpreter->layout.offsets[FRAME_CALLER], &caller))
        is_first_sight(&search, caller);
    words_follow(&search, frame, FRAME_WORDS, 1);
    for (size_t i = 0; i < search.queue.count; i++) {
        struct reached object = search.queue.items[i];
        const char *text = python_string_read(remote, interpreter, object.address);
        const char *taken = text ? take(text, data) : NULL;
        if (taken)
            return taken;
        if (!text && object.distance < FARTHEST)
            words_follow(&search, object.address - WORDS_BEFORE * sizeof(uint64_t),
                         WORDS_BEFORE + OBJECT_WORDS, object.distance + 1);
    }
    return NULL;
}
