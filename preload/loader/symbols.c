#include "preload/loader/symbols.h"

#include <string.h>

#define FOLLOW(from, offset) ((const void *)((const char *)(from) + (from)->offset))

struct search {
    const struct object *object;
    const ElfW(Sym) * symbols;
    const char *name, *version;
};

static unsigned version_number(const struct object *object, size_t index)
{
    const ElfW(Versym) *numbers = object_dynamic_address(object, DT_VERSYM);
    return numbers ? numbers[index] & 0x7FFF : VER_NDX_GLOBAL;
}

/* It is kept only for programs that ask for its version. */
static bool is_superseded(const struct object *object, size_t index)
{
    const ElfW(Versym) *numbers = object_dynamic_address(object, DT_VERSYM);
    return numbers && numbers[index] & 0x8000;
}

const char *symbol_version_needed(const struct object *object, size_t index)
{
    unsigned number = version_number(object, index);
    for (const ElfW(Verneed) *file = object_dynamic_address(object, DT_VERNEED); file;
         file = file->vn_next ? FOLLOW(file, vn_next) : NULL)
        for (const ElfW(Vernaux) *version = FOLLOW(file, vn_aux); version;
             version = version->vna_next ? FOLLOW(version, vna_next) : NULL)
            if (version->vna_other == number)
                return object->strings + version->vna_name;
    return NULL;
}

static const char *version_defined(const struct object *object, size_t index)
{
    unsigned number = version_number(object, index);
    for (const ElfW(Verdef) *version = object_dynamic_address(object, DT_VERDEF); version;
         version = version->vd_next ? FOLLOW(version, vd_next) : NULL)
        if (version->vd_ndx == number && !(version->vd_flags & VER_FLG_BASE))
            return object->strings + ((const ElfW(Verdaux) *)FOLLOW(version, vd_aux))->vda_name;
    return NULL;
}

static bool matches(const struct search *search, size_t index)
{
    const ElfW(Sym) *symbol = &search->symbols[index];
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ||
        strcmp(search->object->strings + symbol->st_name, search->name) != 0)
        return false;
    if (!search->version)
        return !is_superseded(search->object, index);
    const char *version = version_defined(search->object, index);
    return !version || strcmp(version, search->version) == 0;
}

static size_t find_in_gnu_table(const struct search *search, const uint32_t *table)
{
    uint32_t hash = 5381;
    for (const char *letter = search->name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    uint32_t bucket_count = table[0], first_hashed = table[1], filter_words = table[2];
    const uint32_t *buckets = table + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *chain = buckets + bucket_count;
    size_t index = bucket_count ? buckets[hash % bucket_count] : 0;
    while (index && !matches(search, index))
        index = chain[index - first_hashed] & 1 ? 0 : index + 1;
    return index;
}

static size_t find_in_old_table(const struct search *search, const uint32_t *table)
{
    uint32_t hash = 0;
    for (const char *letter = search->name; *letter; letter++) {
        hash = (hash << 4) + (unsigned char)*letter;
        hash = (hash ^ (hash >> 24 & 0xF0)) & 0x0FFFFFFF;
    }
    const uint32_t *buckets = table + 2, *chain = buckets + table[0];
    size_t index = table[0] ? buckets[hash % table[0]] : 0;
    while (index && !matches(search, index))
        index = chain[index];
    return index;
}

void *symbol_defined(const struct object *object, const char *name, const char *version)
{
    struct search search = {object, object_dynamic_address(object, DT_SYMTAB), name, version};
    const uint32_t *gnu_table = object_dynamic_address(object, DT_GNU_HASH);
    const uint32_t *table = gnu_table ? gnu_table : object_dynamic_address(object, DT_HASH);
    if (!search.symbols || !table)
        return NULL;
    size_t index = (gnu_table ? find_in_gnu_table : find_in_old_table)(&search, table);
    return index ? (void *)(object->base + search.symbols[index].st_value) : NULL;
}
