/* What the loader reads from a file before it maps it. Needs libc only and never blocks on a FIFO.
 */
#ifndef TRACER_LOADER_ELF_FILE_H
#define TRACER_LOADER_ELF_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)
#define ELF_HOST_MACHINE EM_X86_64
#elif defined(__aarch64__)
#define ELF_HOST_MACHINE EM_AARCH64
#elif defined(__powerpc64__)
#define ELF_HOST_MACHINE EM_PPC64
#else
#error "CUDA does not run on this processor"
#endif

enum elf_state {
    ELF_OK,
    ELF_ABSENT,
    ELF_DANGLING, /* a link to nothing, or a loop of links */
    ELF_UNREADABLE,
    ELF_NOT_A_FILE, /* a folder, FIFO or device */
    ELF_EMPTY,
    ELF_NOT_ELF,
    ELF_CUT,
    ELF_WRONG_CLASS,
    ELF_WRONG_MACHINE,
    ELF_UNKNOWN, /* not looked at */
};

/* "ok", "absent", "dangling", "unreadable", "not-a-file", ...; ends with NULL. */
extern const char *const elf_state_names[];

/* Its strings are NULL where the file has none, and live until it is closed. */
struct elf_file {
    enum elf_state state;
    unsigned machine; /* e_machine, also of a file for another processor */
    const char *soname, *rpath, *runpath;
    const char *interpreter; /* NULL in a static program */
    bool no_default_folders;
    bool exec_stack;
    bool static_tls;
    bool program;           /* an executable, which the loader refuses as a library */
    int error;              /* errno, where the file could not be opened */
    uint64_t device, inode; /* the loader maps a file once, whatever it is called */
    uint64_t size;

    /* Private. */
    char **needed;
    size_t needed_count;
    uint64_t name_bytes, import_bytes;
};

void elf_file_open(struct elf_file *file, const char *path);
const char *elf_file_needed(const struct elf_file *file, size_t index); /* NULL after the last */
void elf_file_close(struct elf_file *file);

/* Whether this is one of the toolkit's link-time stubs, whose every function fails. */
bool elf_file_is_stub(const struct elf_file *file, const char *path);

#endif
