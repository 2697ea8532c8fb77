#include "preload/base/environment.h"

#include "preload/base/address.h"
#include "preload/base/hash.h"
#include "preload/base/large.h"
#include "tracer/base/pages.h"
#include "tracer/format/header.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static char **at_exec;

/* Most traced processes never load anything. Starting malloc would be much of their cost. */
static void *allocate_for_good(size_t size)
{
    LARGE static void *room[4096];
    static size_t used;
    size_t words = (size + sizeof *room - 1) / sizeof *room;
    if (words > sizeof room / sizeof *room - used)
        return calloc(1, size);
    used += words;
    return room + used - words;
}

static size_t count_strings(char *const *strings)
{
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

static char *read_whole(int file, size_t *length)
{
    char *text = NULL;
    for (size_t capacity = 4096;; capacity *= 2) {
        char *larger = realloc(text, capacity);
        if (!larger)
            return text;
        text = larger;
        ssize_t count = read(file, text + *length, capacity - *length);
        if (count <= 0)
            return text;
        *length += (size_t)count;
    }
}

char **strings_from_file(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    size_t length = 0, count = 0;
    char *text = read_whole(file, &length);
    close(file);
    for (size_t i = 0; i < length; i++)
        count += !text[i];
    char **strings = count ? calloc(1, (count + 1) * sizeof *strings + length) : NULL;
    if (strings) {
        char *next = memcpy(strings + count + 1, text, length);
        for (size_t i = 0; i < count; next += strlen(next) + 1)
            strings[i++] = next;
    }
    free(text);
    return strings;
}

/* The kernel lays out the array, its end, the auxiliary vector, and above those the strings. */
static bool is_as_the_kernel_left_it(size_t count)
{
    uintptr_t above_vector = getauxval(AT_RANDOM);
    if (!environ || above_vector - (uintptr_t)environ > (count + 256) * sizeof *environ)
        return false;
    for (size_t i = 0; i < count; i++)
        if ((uintptr_t)environ[i] < (uintptr_t)environ)
            return false;
    return environ[count + 1] != NULL; /* unsetenv leaves a second end */
}

void environment_start(void)
{
    size_t count = count_strings(environ);
    if (!is_as_the_kernel_left_it(count) && (at_exec = strings_from_file("/proc/self/environ")))
        return;

    /* The strings too are copied: programs that set their title write over them. */
    size_t size = (count + 1) * sizeof *at_exec;
    for (size_t i = 0; i < count; i++)
        size += strlen(environ[i]) + 1;
    at_exec = allocate_for_good(size);
    if (!at_exec)
        return;
    char *next = (char *)(at_exec + count + 1);
    for (size_t i = 0; i < count; i++) {
        at_exec[i] = next;
        next = stpcpy(next, environ[i]) + 1;
    }
}

char *const *environment_at_exec(void)
{
    return at_exec;
}

const char *setting(const char *name)
{
    const char *value = environment_find(at_exec, name);
    return value && *value ? value : NULL;
}

bool setting_is_off(const char *name)
{
    const char *value = setting(name);
    return value && strcmp(value, "off") == 0;
}

/* Not setenv: bash has one of its own, which does not work this early, and glibc's may free the
 * array under a thread that an earlier constructor started. */
void environment_export(char *entry)
{
    size_t count = count_strings(environ), name_size = (size_t)(strchr(entry, '=') - entry) + 1;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], entry, name_size) == 0) {
            environ[i] = entry;
            return;
        }
    }
    /* Some programs look for the auxiliary vector after the array's end, so it comes along. */
    size_t vector_size = 0;
    if (is_as_the_kernel_left_it(count))
        for (const Elf64_auxv_t *pair = (void *)(environ + count + 1); pair->a_type; pair++)
            vector_size += sizeof *pair;
    char **longer =
        allocate_for_good((count + 2) * sizeof *longer + vector_size + sizeof(Elf64_auxv_t));
    if (!longer)
        return;
    for (size_t i = 0; i < count; i++)
        longer[i] = environ[i];
    longer[count] = entry;
    if (vector_size)
        memcpy(longer + count + 2, environ + count + 1, vector_size);
    environ = longer;
}

uint64_t environment_fingerprint(void)
{
    uint64_t hash = 0;
    for (char **entry = environ; entry && *entry; entry++)
        hash = hash_number(hash, (uintptr_t)*entry);
    return hash;
}

/* Untraced, a program may call setenv in one thread and dlopen in another. setenv can free the
 * array as we read it, so no entry is followed on trust. */
char **environment_now(void)
{
    char **entries = environ;
    size_t count = count_strings(entries), kept = 0;
    char **copy = pages_take((count + 1) * sizeof *copy);
    uintptr_t stack_strings = getauxval(AT_RANDOM), stack_end = getauxval(AT_EXECFN);
    for (size_t i = 0; copy && i < count; i++) {
        char *entry = ((char *volatile *)entries)[i];
        bool original = (uintptr_t)entry > stack_strings && (uintptr_t)entry < stack_end;
        if (original || address_is_readable(entry))
            copy[kept++] = entry;
    }
    return copy;
}
