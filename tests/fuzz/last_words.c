/* Takes any bytes as a process's output. They are said several times over, to fill the buffers. */
#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "tracer/words/filter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct secrets secrets;

static const struct secrets *known_secrets(void)
{
    return &secrets;
}

static void check(const struct excerpt *excerpt)
{
    size_t length = strlen(excerpt->text);
    assert(length > 0 && length < PASSAGE_BYTES && excerpt->text[length - 1] == '\n');
    assert(!strstr(excerpt->text, "s3cr3t-value"));
}

static void ignore(void)
{
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct filter_output output = {check, ignore, known_secrets};
    static struct filter filter = {.output = &output};
    if (size < 2)
        return 0;
    secrets.count = 0;
    secrets_note(&secrets, "HF_TOKEN=s3cr3t-value");
    filter_reset(&filter);

    int descriptor = 1 + data[0] % 2;
    size_t step = 1 + (size_t)data[0] * data[0] / 16, half = size / 2;
    size_t rounds = data[0] >= 254 ? 3 * RECENT_BYTES / size : 1;
    for (size_t round = 0; round < rounds; round++)
        for (size_t at = round ? half : 1; at < size; at += step) {
            filter_begin_write(&filter, descriptor);
            filter_add(&filter, descriptor, (const char *)data + at,
                       size - at < step ? size - at : step);
            filter_end_write(&filter, descriptor);
        }
    filter_finish(&filter);
    filter_keep_last_lines(&filter, FAREWELL_GAVE_UP);
    return 0;
}
