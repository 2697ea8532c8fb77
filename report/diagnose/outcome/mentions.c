#include "report/diagnose/outcome/mentions.h"

#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/exceptions.h"

enum { SHORTEST_TELLING_MESSAGE = 8 };

static const char word_ends[] = " \t\n'\"`,;()[]{}<>=";

/* A word is about the subject if it holds one of these, in any case. */
static const char *const signs[] = {
    [SUBJECT_GPU] = "cuda gpu nvidia nvml nccl cudnn cublas cufft curand cusolver cusparse nvrtc "
                    "nvjitlink tensorrt "
                    "cuinit ptx cubin accelerator rocm",
    [SUBJECT_BUILD] = "compiler compiling compilation nvcc cuda_home ninja gcc g++ c++ clang "
                      "linker ptxas libdevice",
};

/* An exception that was being handled when the telling one arose is no part of the failure. */
static text_list messages_of(const struct symptom *symptom)
{
    text_list texts = {0};
    bool beyond = false;
    for (const struct statement *each = symptom->said; each; each = each->inner) {
        texts_add_once(&texts, each->message);
        texts_add_once(&texts, each->type);
        beyond |= each == symptom->statement;
        bool explains = each->raised_from || exception_class(each->type) == EXCEPTION_OPEN ||
                        exception_is_of_import(each->type);
        if (beyond && !explains)
            break;
    }
    return texts;
}

static bool text_is_about(const char *text, const text_list *wanted)
{
    text_list words = texts_split(text, word_ends);
    EACH (word, words)
        EACH (sign, *wanted)
            if (strcasestr(text_has(*word, "/") ? "" : *word, *sign))
                return true;
    return false;
}

bool symptom_is_about(const struct symptom *symptom, enum subject subject)
{
    text_list texts = messages_of(symptom), wanted = texts_split(signs[subject], " ");
    const struct code_frame *frame = symptom_frame(symptom);
    /* What users call their variables says nothing about the machine. */
    if (frame && frame_is_users(symptom->process, frame) && exception_quotes_code(symptom->type))
        return false;
    if (frame &&
        (!symptom->message || !*symptom->message || text_equal(symptom->type, "IndexError")))
        texts_add_once(&texts, frame->source);
    texts_add_once(&texts, path_base(symptom->library));
    EACH (text, texts)
        if (text_is_about(*text, &wanted))
            return true;
    return false;
}

bool symptom_crashed_elsewhere(const struct symptom *symptom)
{
    return symptom->library && !text_equal(symptom->library, symptom->process->exe) &&
           !symptom_is_about(symptom, SUBJECT_GPU);
}

static bool continues_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

bool symptom_names(const struct symptom *symptom, const char *name)
{
    text_list texts = name && *name ? messages_of(symptom) : (text_list){0};
    EACH (message, texts)
        for (const char *at = *message; (at = strstr(at, name)); at++)
            if ((at == *message || !continues_name(at[-1])) && !continues_name(at[strlen(name)]))
                return true;
    return false;
}

bool symptom_names_folder(const struct symptom *symptom, const char *folder)
{
    text_list texts = folder ? messages_of(symptom) : (text_list){0};
    EACH (message, texts) {
        text_list words = texts_split(*message, word_ends);
        EACH (word, words)
            if (text_starts(*word, "/") && (*word)[1] &&
                (path_within(path_tidy(*word), folder) || path_within(folder, path_tidy(*word))))
                return true;
    }
    return false;
}

bool symptom_involves(const struct symptom *symptom, const struct package *package)
{
    EACH (frame, symptom->frames)
        if (text_starts(frame->file, "/") && package_has_file(package, path_tidy(frame->file)))
            return true;
    return symptom->package == package || symptom_names(symptom, package->name) ||
           symptom_names(symptom, text_replace(package->name, "-", "_"));
}

bool symptom_repeats(const struct symptom *symptom, const struct symptom *other)
{
    const char *line = text_between(other->message, "", "\n");
    text_list texts =
        line && strlen(line) >= SHORTEST_TELLING_MESSAGE ? messages_of(symptom) : (text_list){0};
    EACH (message, texts)
        if (text_has(*message, line))
            return true;
    return false;
}
