#include "report/watch/process/link_map.h"

#include <libelf.h>
#include <limits.h>
#include <link.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"

/* Garbage can hold a loop. */
enum { MOST_HEADERS = 64, MOST_DYNAMIC_ENTRIES = 512, MOST_OBJECTS = 4096, LONGEST_CHAIN = 256 };

/* The value of the next entry with this tag from `*index` on, or 0. */
static uint64_t dynamic_next(struct remote *remote, uint64_t dynamic, int64_t tag, size_t *index)
{
    Elf64_Dyn entry;
    while (*index < MOST_DYNAMIC_ENTRIES &&
           remote_read(remote, dynamic + (*index)++ * sizeof entry, &entry, sizeof entry) &&
           entry.d_tag != DT_NULL)
        if (entry.d_tag == tag)
            return entry.d_un.d_val;
    return 0;
}

static uint64_t dynamic_value(struct remote *remote, uint64_t dynamic, int64_t tag)
{
    return dynamic_next(remote, dynamic, tag, &(size_t){0});
}

static uint64_t program_dynamic(struct remote *remote, uint64_t headers, uint64_t count)
{
    uint64_t bias = 0, dynamic = 0;
    Elf64_Phdr header;
    for (size_t i = 0; i < count && i < MOST_HEADERS; i++) {
        if (!remote_read(remote, headers + i * sizeof header, &header, sizeof header))
            return 0;
        bias = header.p_type == PT_PHDR ? headers - header.p_vaddr : bias;
        dynamic = header.p_type == PT_DYNAMIC ? header.p_vaddr : dynamic;
    }
    return dynamic ? bias + dynamic : 0;
}

linked_list link_map_read(struct remote *remote, uint64_t headers, uint64_t count)
{
    linked_list objects = {0};
    uint64_t debug = dynamic_value(remote, program_dynamic(remote, headers, count), DT_DEBUG);
    uint64_t next = 0;
    remote_word(remote, debug + offsetof(struct r_debug, r_map), &next);
    struct link_map entry;
    while (objects.count < MOST_OBJECTS && remote_read(remote, next, &entry, sizeof entry)) {
        *LIST_ADD(objects) = (struct linked_object){next, entry.l_addr, (uintptr_t)entry.l_name,
                                                    (uintptr_t)entry.l_ld};
        next = (uintptr_t)entry.l_next;
    }
    return objects;
}

struct search {
    struct remote *remote;
    const struct linked_object *object;
    const char *name;
    uint64_t symbols, names;
};

/* glibc relocates these addresses where it can write to them, and other loaders never do. */
static uint64_t table_address(const struct search *search, int64_t tag)
{
    uint64_t address = dynamic_value(search->remote, search->object->dynamic, tag);
    return address && address < search->object->bias ? address + search->object->bias : address;
}

/* 0 where it cannot be read, which ends any chain. */
static uint32_t table_word(const struct search *search, uint64_t table, uint64_t index)
{
    uint32_t word;
    return remote_read(search->remote, table + index * sizeof word, &word, sizeof word) ? word : 0;
}

static uint64_t definition_at(const struct search *search, uint64_t index)
{
    Elf64_Sym symbol;
    bool defines =
        remote_read(search->remote, search->symbols + index * sizeof symbol, &symbol,
                    sizeof symbol) &&
        symbol.st_shndx != SHN_UNDEF &&
        text_equal(search->name, remote_text(search->remote, search->names + symbol.st_name,
                                             strlen(search->name)));
    return defines ? search->object->bias + symbol.st_value : 0;
}

static uint64_t gnu_table_search(const struct search *search, uint64_t table)
{
    enum { BUCKET_COUNT, FIRST_SYMBOL, FILTER_WORDS, FILTER_SHIFT, FILTER };
    uint64_t bucket_count = table_word(search, table, BUCKET_COUNT);
    uint64_t buckets = FILTER + 2 * (uint64_t)table_word(search, table, FILTER_WORDS);
    uint64_t chains = buckets + bucket_count - table_word(search, table, FIRST_SYMBOL);
    uint32_t hash = (uint32_t)elf_gnu_hash(search->name);
    uint64_t first = bucket_count ? table_word(search, table, buckets + hash % bucket_count) : 0;
    for (uint64_t index = first; first && index < first + LONGEST_CHAIN; index++) {
        uint32_t link = table_word(search, table, chains + index);
        uint64_t address = (link | 1) == (hash | 1) ? definition_at(search, index) : 0;
        if (address || !link || link & 1)
            return address;
    }
    return 0;
}

static uint64_t classic_table_search(const struct search *search, uint64_t table)
{
    enum { BUCKET_COUNT, CHAIN_COUNT, BUCKETS };
    uint64_t bucket_count = table_word(search, table, BUCKET_COUNT), address = 0;
    uint64_t index =
        bucket_count ? table_word(search, table, BUCKETS + elf_hash(search->name) % bucket_count)
                     : 0;
    for (int step = 0; index && !address && step < LONGEST_CHAIN; step++) {
        address = definition_at(search, index);
        index = table_word(search, table, BUCKETS + bucket_count + index);
    }
    return address;
}

uint64_t link_map_symbol(struct remote *remote, const linked_list *objects, const char *name)
{
    EACH (object, *objects) {
        struct search search = {remote, object, .name = name};
        search.symbols = table_address(&search, DT_SYMTAB);
        search.names = table_address(&search, DT_STRTAB);
        uint64_t gnu_table = table_address(&search, DT_GNU_HASH);
        uint64_t address = gnu_table
                               ? gnu_table_search(&search, gnu_table)
                               : classic_table_search(&search, table_address(&search, DT_HASH));
        if (address)
            return address;
    }
    return 0;
}

const char *link_map_requested(struct remote *remote, const struct linked_object *object)
{
    /* What follows the public members has been the same since glibc 2.4, and is checked. */
    struct {
        struct link_map public;
        uint64_t itself, namespace, names;
    } entry;
    uint64_t first_name;
    if (!remote_read(remote, object->entry, &entry, sizeof entry) ||
        entry.itself != object->entry || !remote_word(remote, entry.names, &first_name))
        return NULL;
    const char *name = remote_text(remote, first_name, PATH_MAX);
    return name && *name ? name : NULL;
}

text_list link_map_needed(struct remote *remote, const struct linked_object *object)
{
    text_list names = {0};
    uint64_t texts = table_address(&(struct search){remote, object, .name = NULL}, DT_STRTAB), name;
    for (size_t index = 0; (name = dynamic_next(remote, object->dynamic, DT_NEEDED, &index));)
        texts_add_once(&names, remote_text(remote, texts + name, PATH_MAX));
    return names;
}

bool link_map_has(struct remote *remote, const linked_list *objects, const char *start)
{
    EACH (object, *objects)
        if (text_starts(path_base(remote_text(remote, object->name, PATH_MAX)), start))
            return true;
    return false;
}
