/* By /proc/PID/mem, since some containers' seccomp filters forbid process_vm_readv(). */
#include "report/watch/process/remote.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "report/base/text.h"

bool remote_open(struct remote *remote, int pid)
{
    remote_adopt(remote, open(text_format("/proc/%d/mem", pid), O_RDONLY | O_CLOEXEC));
    return remote->file >= 0;
}

void remote_adopt(struct remote *remote, int file)
{
    remote->file = file;
    remote_refresh(remote);
}

void remote_close(struct remote *remote)
{
    close(remote->file);
}

void remote_refresh(struct remote *remote)
{
    remote->oldest = 0;
    for (size_t i = 0; i < REMOTE_PAGES_KEPT; i++)
        remote->pages[i].address = 0;
}

/* The bytes from `address` to the end of its page, or NULL. */
static const uint8_t *page_rest(struct remote *remote, uint64_t address, size_t *size)
{
    uint64_t within = address % REMOTE_PAGE, start = address - within;
    *size = REMOTE_PAGE - within;
    if (!start || start > INT64_MAX - REMOTE_PAGE)
        return NULL;
    for (size_t i = 0; i < REMOTE_PAGES_KEPT; i++)
        if (remote->pages[i].address == start)
            return remote->pages[i].bytes + within;
    struct remote_page *page = &remote->pages[remote->oldest++ % REMOTE_PAGES_KEPT];
    bool whole = pread(remote->file, page->bytes, REMOTE_PAGE, (off_t)start) == REMOTE_PAGE;
    page->address = whole ? start : 0;
    return whole ? page->bytes + within : NULL;
}

bool remote_read(struct remote *remote, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, got; done < size; done += got) {
        const uint8_t *rest = page_rest(remote, address + done, &got);
        if (!rest)
            return false;
        got = got < size - done ? got : size - done;
        memcpy((uint8_t *)bytes + done, rest, got);
    }
    return true;
}

bool remote_word(struct remote *remote, uint64_t address, uint64_t *word)
{
    return remote_read(remote, address, word, sizeof *word);
}

const char *remote_text(struct remote *remote, uint64_t address, size_t longest)
{
    struct buffer text = {0};
    for (size_t got; text.length <= longest;) {
        const char *rest = (const char *)page_rest(remote, address + text.length, &got);
        if (!rest)
            break;
        size_t length = strnlen(rest, got);
        buffer_add_bytes(&text, rest, length);
        if (length < got && text.length <= longest)
            return text.bytes;
    }
    return NULL;
}
