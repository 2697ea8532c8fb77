/* Each release of Python keeps variables and attributes in another way. So, as a conservative
 * garbage collector does, this takes every word near an object for a possible address. */
#include "report/watch/process/frame_texts.h"

#include "report/base/map.h"
#include "report/base/text.h"
#include "report/watch/process/code_names.h"

enum { FRAME_WORDS = 32, OBJECT_WORDS = 24, MOST_OBJECTS = 32768, FARTHEST = 4 };

/* In a type, the size of its instances lies this far after its own type. */
enum { TYPE_TO_SIZE = 24 };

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

/* The size in words of the object at an address, or 0 for an array, which has no type. */
static size_t object_words(struct search *search, uint64_t address)
{
    const uint64_t to_type = search->interpreter->layout.offsets[OBJECT_TYPE];
    uint64_t type, of_type, of_that, size;
    if (!remote_word(search->remote, address + to_type, &type) ||
        !remote_word(search->remote, type + to_type, &of_type) ||
        !remote_word(search->remote, of_type + to_type, &of_that) ||
        !remote_word(search->remote, type + to_type + TYPE_TO_SIZE, &size))
        return 0;
    uint64_t of_all_types;
    bool typed =
        remote_word(search->remote, of_that + to_type, &of_all_types) && of_all_types == of_that;
    if (!typed)
        return 0;
    is_first_sight(search, type); /* so that it is not followed */
    return size / sizeof size < OBJECT_WORDS ? size / sizeof size : OBJECT_WORDS;
}

/* From 3.11 on, what leads to an object's attributes lies before it, beyond the two words of the
 * garbage collector. From 3.13 on they may also follow it. */
static void object_follow(struct search *search, struct reached object)
{
    const struct interpreter *python = search->interpreter;
    size_t words = object_words(search, object.address);
    if (words && python->minor >= 11)
        words_follow(search, object.address - (python->free_threaded ? 2 : 4) * sizeof(uint64_t), 2,
                     object.distance + 1);
    words_follow(search, object.address, words && python->minor < 13 ? words : OBJECT_WORDS,
                 object.distance + 1);
}

const char *frame_texts_search(struct remote *remote, const struct interpreter *interpreter,
                               uint64_t frame, text_taker *take, const void *data)
{
    struct search search = {remote, .interpreter = interpreter};
    /* What precedes the variables leads to the module's and the caller's, which are about other
     * things. */
    words_follow(&search, frame + interpreter->layout.offsets[FRAME_VARIABLES], FRAME_WORDS, 1);
    for (size_t i = 0; i < search.queue.count; i++) {
        struct reached object = search.queue.items[i];
        const char *text = python_string_read(remote, interpreter, object.address);
        const char *taken = text ? take(text, data) : NULL;
        if (taken)
            return taken;
        if (!text && object.distance < FARTHEST)
            object_follow(&search, object);
    }
    return NULL;
}
