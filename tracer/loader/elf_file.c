#include "tracer/loader/elf_file.h"

#include "tracer/base/file_status.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifndef DF_1_PIE
#define DF_1_PIE 0x08000000
#endif

/* Far above any real file. They bound what a damaged one can cost. */
enum { MOST_DYNAMIC_BYTES = 1 << 16, MOST_STRING_BYTES = 1 << 20, MOST_NEEDED_BYTES = 1 << 12 };

const char *const elf_state_names[] = {
    "ok",      "absent", "dangling",    "unreadable",    "not-a-file", "empty",
    "not-elf", "cut",    "wrong-class", "wrong-machine", "unknown",    NULL,
};

/* Files are read, never mapped: one that shrinks meanwhile must not raise SIGBUS in the job. */
struct reader {
    int descriptor;
    struct elf_file *file;
    Elf64_Phdr *segments;
    size_t segment_count;
};

static bool holds(const struct reader *reader, uint64_t offset, uint64_t length)
{
    return offset <= reader->file->size && length <= reader->file->size - offset;
}

/* The block ends with an extra zero. */
static void *read_block(const struct reader *reader, uint64_t offset, size_t length)
{
    char *block = holds(reader, offset, length) ? calloc(1, length + 1) : NULL;
    if (block && pread(reader->descriptor, block, length, (off_t)offset) == (ssize_t)length)
        return block;
    free(block);
    return NULL;
}

static char *read_string(const struct reader *reader, uint64_t offset, size_t most)
{
    for (size_t length = 256; length <= most && holds(reader, offset, 1); length *= 4) {
        bool last = !holds(reader, offset, length + 1);
        char *text = read_block(reader, offset, last ? reader->file->size - offset : length);
        if (!text || last || strlen(text) < length)
            return text;
        free(text);
    }
    return NULL;
}

static uint64_t offset_of_address(const struct reader *reader, uint64_t address)
{
    for (size_t i = 0; i < reader->segment_count; i++) {
        const Elf64_Phdr *segment = &reader->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return segment->p_offset + (address - segment->p_vaddr);
    }
    return reader->file->size;
}

static void replace_string(const struct reader *reader, const char **field, uint64_t offset)
{
    free((char *)*field);
    *field = read_string(reader, offset, MOST_STRING_BYTES);
}

static void take_dynamic_entry(const struct reader *reader, const Elf64_Dyn *entry,
                               uint64_t strings)
{
    struct elf_file *file = reader->file;
    uint64_t value = entry->d_un.d_val;
    switch (entry->d_tag) {
    case DT_NEEDED:
        file->needed[file->needed_count] = read_string(reader, strings + value, MOST_NEEDED_BYTES);
        file->needed_count += file->needed[file->needed_count] != NULL;
        break;
    case DT_SONAME:
        replace_string(reader, &file->soname, strings + value);
        break;
    case DT_RPATH:
        replace_string(reader, &file->rpath, strings + value);
        break;
    case DT_RUNPATH:
        replace_string(reader, &file->runpath, strings + value);
        break;
    case DT_FLAGS:
        file->static_tls = value & DF_STATIC_TLS;
        break;
    case DT_FLAGS_1:
        file->no_default_folders = value & DF_1_NODEFLIB;
        file->program |= (value & DF_1_PIE) != 0;
        break;
    case DT_STRSZ:
        file->name_bytes = value;
        break;
    case DT_PLTRELSZ:
    case DT_RELASZ:
        file->import_bytes += value;
        break;
    default:
        break;
    }
}

static void read_dynamic(const struct reader *reader, const Elf64_Phdr *segment)
{
    size_t bytes = segment->p_filesz < MOST_DYNAMIC_BYTES ? segment->p_filesz : MOST_DYNAMIC_BYTES;
    Elf64_Dyn *entries = read_block(reader, offset_of_address(reader, segment->p_vaddr), bytes);
    uint64_t strings = reader->file->size;
    size_t count = 0;
    for (; entries && count < bytes / sizeof *entries && entries[count].d_tag != DT_NULL; count++)
        if (entries[count].d_tag == DT_STRTAB)
            strings = offset_of_address(reader, entries[count].d_un.d_ptr);

    reader->file->needed = calloc(count + 1, sizeof *reader->file->needed);
    for (size_t i = 0; reader->file->needed && i < count; i++)
        take_dynamic_entry(reader, &entries[i], strings);
    free(entries);
}

static enum elf_state read_segments(const struct reader *reader)
{
    struct elf_file *file = reader->file;
    enum elf_state state = ELF_OK;
    file->exec_stack = ELF_HOST_MACHINE == EM_X86_64; /* the default of a file that does not say */
    for (size_t i = 0; i < reader->segment_count; i++) {
        const Elf64_Phdr *segment = &reader->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_filesz &&
            !holds(reader, segment->p_offset, segment->p_filesz))
            state = ELF_CUT;
        else if (segment->p_type == PT_DYNAMIC && !file->needed)
            read_dynamic(reader, segment);
        else if (segment->p_type == PT_INTERP)
            replace_string(reader, &file->interpreter, segment->p_offset);
        else if (segment->p_type == PT_GNU_STACK)
            file->exec_stack = segment->p_flags & PF_X;
    }
    return state;
}

static enum elf_state judge_header(const Elf64_Ehdr *header, size_t length)
{
    if (memcmp(header->e_ident, ELFMAG, length < SELFMAG ? length : SELFMAG) != 0)
        return ELF_NOT_ELF;
    if (length < sizeof *header)
        return ELF_CUT;
    if (header->e_ident[EI_CLASS] != ELFCLASS64)
        return ELF_WRONG_CLASS;
    if (header->e_machine != ELF_HOST_MACHINE)
        return ELF_WRONG_MACHINE;
    bool loadable = header->e_type == ET_DYN || header->e_type == ET_EXEC;
    return loadable && header->e_phentsize == sizeof(Elf64_Phdr) ? ELF_OK : ELF_NOT_ELF;
}

static enum elf_state read_file(struct elf_file *file, int descriptor)
{
    Elf64_Ehdr header = {0};
    ssize_t length = pread(descriptor, &header, sizeof header, 0);
    if (length <= 0)
        return length == 0 ? ELF_EMPTY : ELF_UNREADABLE;
    enum elf_state state = judge_header(&header, (size_t)length);
    if (state != ELF_NOT_ELF)
        file->machine = header.e_machine;
    if (state != ELF_OK)
        return state;

    file->program = header.e_type == ET_EXEC;
    struct reader reader = {descriptor, file, NULL, header.e_phnum};
    reader.segments = read_block(&reader, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
    state = reader.segments ? read_segments(&reader) : ELF_CUT;
    free(reader.segments);
    return state;
}

static enum elf_state judge_error(struct elf_file *file, const char *path)
{
    struct stat link;
    file->error = errno;
    if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != ENAMETOOLONG)
        return ELF_UNREADABLE;
    return file_status(path, AT_SYMLINK_NOFOLLOW, &link) ? ELF_DANGLING : ELF_ABSENT;
}

static enum elf_state read_path(struct elf_file *file, const char *path)
{
    /* Opening a device can act on it, so look first. */
    struct stat status;
    if (!file_status(path, 0, &status))
        return judge_error(file, path);
    if (!S_ISREG(status.st_mode))
        return ELF_NOT_A_FILE;
    file->device = status.st_dev;
    file->inode = status.st_ino;
    file->size = (uint64_t)status.st_size;

    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return judge_error(file, path);
    enum elf_state state = read_file(file, descriptor);
    close(descriptor);
    return state;
}

void elf_file_open(struct elf_file *file, const char *path)
{
    *file = (struct elf_file){0};
    file->state = read_path(file, path);
}

const char *elf_file_needed(const struct elf_file *file, size_t index)
{
    return index < file->needed_count ? file->needed[index] : NULL;
}

void elf_file_close(struct elf_file *file)
{
    for (size_t i = 0; i < file->needed_count; i++)
        free(file->needed[i]);
    free(file->needed);
    free((char *)file->soname);
    free((char *)file->rpath);
    free((char *)file->runpath);
    free((char *)file->interpreter);
    *file = (struct elf_file){.state = file->state};
}
