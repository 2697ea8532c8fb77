/* Reads any bytes as the memory of a Python process: its libraries, and then its stacks. */
#include "report/watch/process/stacks.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/watch/process/frame_line.h"
#include "report/watch/process/frame_texts.h"

enum { WORDS = 2 * REMOTE_PAGE / sizeof(uint64_t), BASE = REMOTE_PAGE, NOT_AN_ADDRESS = 0x8000 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Chance would hardly ever make a valid address, so most pairs of bytes stand for one. */
static int memory_make(const uint8_t *data, size_t size)
{
    uint64_t words[WORDS] = {0};
    for (size_t i = 0; i < WORDS && 2 * i + 1 < size; i++) {
        unsigned pair = data[2 * i] | (unsigned)data[2 * i + 1] << 8;
        words[i] =
            pair & NOT_AN_ADDRESS ? pair - NOT_AN_ADDRESS : BASE + pair % WORDS * sizeof *words;
    }
    int file = disk_memory_file();
    ssize_t written = pwrite(file, words, sizeof words, BASE);
    assert(written == sizeof words);
    return file;
}

static const char *text_pass(const char *text, const void *data)
{
    assert(strlen(text) < CODE_CACHE_BYTES);
    return data;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct code_cache cache;
    struct remote remote;
    remote_adopt(&remote, memory_make(data, size));
    linked_list objects = link_map_read(&remote, BASE, 4);
    interpreter_find(&(struct interpreter){0}, &remote, &objects);
    EACH (object, objects) {
        link_map_requested(&remote, object);
        link_map_needed(&remote, object);
    }
    for (size_t i = 0; i < python_layout_count; i++) {
        struct interpreter interpreter = {python_layouts[i].minor,
                                          python_layouts[i],
                                          size % 2,
                                          BASE,
                                          .code_type = BASE,
                                          .string_type = BASE + sizeof(uint64_t)};
        frame_texts_search(&remote, &interpreter, BASE, text_pass, NULL);
        assert(frame_line(&remote, &interpreter, BASE) >= 0);
        code_cache_clear(&cache);
        struct stacks stacks = stacks_read(&remote, &interpreter, &cache);
        EACH (stack, stacks.threads)
            EACH (frame, *stack)
                assert(strlen(frame->file) + strlen(frame->function) < CODE_CACHE_BYTES);
    }
    remote_close(&remote);
    memory_release_all();
    return 0;
}
