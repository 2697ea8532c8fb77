#include "report/inspect/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/text.h"
#include "report/base/version.h"

enum { VERSION_INDEX_MASK = 0x7FFF };

struct table {
    Elf_Data *data, *texts;
};

/* The section .gnu.hash: a filter that turns most names away, then chains of hashes. */
struct hash_table {
    uint32_t bucket_count, first_symbol, filter_words, filter_shift;
    const uint32_t *filter, *buckets, *chains; /* a word of the filter is two of these */
    size_t chain_count;
};

struct symbols {
    Elf *elf;
    struct table table;
    struct hash_table hashes; /* all zero if the file has none */
    struct map names;         /* in that case */
    text_list versions;
    struct map known_versions; /* the same */
};

static struct table table_find(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return (struct table){elf_getdata(section, NULL),
                                  elf_rawdata(elf_getscn(elf, header.sh_link), NULL)};
    return (struct table){0};
}

static const char *table_text(const struct table *table, size_t offset)
{
    const char *texts = table->texts ? table->texts->d_buf : NULL;
    return texts && offset < table->texts->d_size && !texts[table->texts->d_size - 1]
               ? texts + offset
               : "";
}

/* NULL for a symbol that the file only refers to, or that is not in the table. */
static const char *defined_name(const struct table *table, size_t index)
{
    GElf_Sym symbol;
    return gelf_getsym(table->data, (int)index, &symbol) && symbol.st_shndx != SHN_UNDEF
               ? table_text(table, symbol.st_name)
               : NULL;
}

static void definitions_visit(const struct table *table, void (*visit)(const char *, void *),
                              void *data)
{
    size_t count = table->data ? table->data->d_size / sizeof(Elf32_Sym) : 0; /* at most */
    for (size_t i = 0; i < count; i++) {
        const char *name = defined_name(table, i);
        if (name)
            visit(name, data);
    }
}

static void definition_keep(const char *name, void *data)
{
    map_put(data, name)->value = data;
}

static struct hash_table hash_table_read(Elf *elf)
{
    enum { HEADER_WORDS = 4 };
    const Elf_Data *data = table_find(elf, SHT_GNU_HASH).data;
    size_t count = data && gelf_getclass(elf) == ELFCLASS64 ? data->d_size / sizeof(uint32_t) : 0;
    const uint32_t *words = count > HEADER_WORDS ? data->d_buf : NULL;
    if (!words || !words[0] || !words[2] || words[3] >= 32 ||
        HEADER_WORDS + 2 * (size_t)words[2] + words[0] > count)
        return (struct hash_table){0};
    const uint32_t *buckets = words + HEADER_WORDS + 2 * (size_t)words[2],
                   *chains = buckets + words[0];
    return (struct hash_table){words[0],
                               words[1],
                               words[2],
                               words[3],
                               words + HEADER_WORDS,
                               buckets,
                               chains,
                               count - (size_t)(chains - words)};
}

/* Each byte multiplies the hash by 33. C++ names are long, so four are taken at a time. */
static uint32_t hash_name(const char *name)
{
    const unsigned char *at = (const unsigned char *)name, *end = at + strlen(name);
    uint32_t hash = 5381;
    for (; end - at >= 4; at += 4)
        hash = hash * (33 * 33 * 33 * 33) + at[0] * (33U * 33 * 33) + at[1] * (33U * 33) +
               at[2] * 33U + at[3];
    for (; at < end; at++)
        hash = hash * 33 + *at;
    return hash;
}

static bool defines(const struct symbols *symbols, const char *name, uint32_t hash)
{
    const struct hash_table *hashes = &symbols->hashes;
    if (!hashes->buckets)
        return map_get(&symbols->names, name);
    uint64_t word, mask = 1ULL << (hash % 64) | 1ULL << ((hash >> hashes->filter_shift) % 64);
    memcpy(&word, hashes->filter + 2 * (size_t)(hash / 64 & (hashes->filter_words - 1)),
           sizeof word);
    uint32_t first = (word & mask) == mask ? hashes->buckets[hash % hashes->bucket_count] : 0;
    for (size_t link = (size_t)first - hashes->first_symbol; first && link < hashes->chain_count;
         link++) {
        /* The lowest bit marks the end of a chain. */
        if ((hashes->chains[link] | 1) == (hash | 1) &&
            text_equal(defined_name(&symbols->table, link + hashes->first_symbol), name))
            return true;
        if (hashes->chains[link] & 1)
            break;
    }
    return false;
}

/* Version entries form chains of relative offsets. A step of 0 ends one. */
static int chain_next(int offset, GElf_Word step)
{
    return step == 0 || step > (GElf_Word)(INT32_MAX - offset) ? -1 : offset + (int)step;
}

static text_list versions_read(Elf *elf)
{
    text_list versions = {0};
    struct table table = table_find(elf, SHT_GNU_verdef);
    GElf_Verdef entry;
    GElf_Verdaux name;
    for (int at = 0; gelf_getverdef(table.data, at, &entry); at = chain_next(at, entry.vd_next))
        if (gelf_getverdaux(table.data, chain_next(at, entry.vd_aux), &name))
            texts_add(&versions, table_text(&table, name.vda_name));
    return versions;
}

static Elf *elf_map(const char *path)
{
    struct stat status;
    if (!disk_stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf && (!elf_nextscn(elf, NULL) || elf_cntl(elf, ELF_C_FDREAD) != 0)) {
        elf_end(elf);
        elf = NULL;
    }
    close(file);
    return elf;
}

struct symbols *symbols_read(const char *path)
{
    Elf *elf = elf_map(path);
    if (!elf)
        return NULL;
    struct symbols *symbols = NEW(struct symbols);
    *symbols = (struct symbols){elf, table_find(elf, SHT_DYNSYM), hash_table_read(elf),
                                .versions = versions_read(elf)};
    EACH (version, symbols->versions)
        definition_keep(*version, &symbols->known_versions);
    if (!symbols->hashes.buckets)
        definitions_visit(&symbols->table, definition_keep, &symbols->names);
    return symbols;
}

symbol_need_list symbols_needs(const struct symbols *symbols)
{
    symbol_need_list needs = {0};
    LIST(GElf_Half) indexes = {0};
    struct table table = table_find(symbols->elf, SHT_GNU_verneed);
    GElf_Verneed entry;
    GElf_Vernaux version;
    for (int at = 0; gelf_getverneed(table.data, at, &entry); at = chain_next(at, entry.vn_next))
        for (int aux = chain_next(at, entry.vn_aux); gelf_getvernaux(table.data, aux, &version);
             aux = chain_next(aux, version.vna_next)) {
            if (version.vna_flags & VER_FLG_WEAK)
                continue;
            *LIST_ADD(indexes) = version.vna_other;
            *LIST_ADD(needs) = (struct symbol_need){.version = table_text(&table, version.vna_name),
                                                    .library = table_text(&table, entry.vn_file)};
        }

    /* A library's undefined symbols are not hashed, and so come before those that are. */
    GElf_Ehdr header;
    bool sorted = symbols->hashes.chain_count && gelf_getehdr(symbols->elf, &header) &&
                  header.e_type == ET_DYN;
    Elf_Data *symbol_versions = table_find(symbols->elf, SHT_GNU_versym).data;
    size_t end = sorted ? symbols->hashes.first_symbol : INT32_MAX;
    GElf_Sym symbol;
    for (int i = 1; (size_t)i < end && gelf_getsym(symbols->table.data, i, &symbol); i++) {
        if (symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND(symbol.st_info) != STB_GLOBAL)
            continue;
        struct symbol_need need = {0};
        GElf_Versym index = 0;
        gelf_getversym(symbol_versions, i, &index);
        for (size_t j = 0; j < indexes.count; j++)
            if (indexes.items[j] == (index & VERSION_INDEX_MASK))
                need = needs.items[j];
        need.name = table_text(&symbols->table, symbol.st_name);
        need.hash = hash_name(need.name);
        need.index = (uint32_t)i;
        *LIST_ADD(needs) = need;
    }
    return needs;
}

symbol_need_list symbols_needed(const char *path)
{
    const struct symbols *symbols = symbols_read(path);
    return symbols ? symbols_needs(symbols) : (symbol_need_list){0};
}

bool symbols_meet(const struct symbols *symbols, const struct symbol_need *need)
{
    /* The loader lets a file with no versions at all pass for any version. */
    return (!need->name ||
            defines(symbols, need->name, need->hash ? need->hash : hash_name(need->name))) &&
           (!need->version || !symbols->versions.count ||
            map_get(&symbols->known_versions, need->version));
}

static int compare_with_index(const void *index, const void *need)
{
    uint32_t a = *(const uint32_t *)index, b = ((const struct symbol_need *)need)->index;
    return (a > b) - (a < b);
}

const struct symbol_need *symbols_first_bound(const struct symbols *symbols,
                                              const symbol_need_list *needs)
{
    GElf_Shdr header;
    GElf_Rela relocation;
    for (Elf_Scn *section = NULL; needs->count && (section = elf_nextscn(symbols->elf, section));) {
        Elf_Data *data = gelf_getshdr(section, &header) && header.sh_type == SHT_RELA
                             ? elf_getdata(section, NULL)
                             : NULL;
        for (int i = 0; gelf_getrela(data, i, &relocation); i++) {
            uint32_t index = GELF_R_SYM(relocation.r_info);
            const struct symbol_need *need =
                bsearch(&index, needs->items, needs->count, sizeof *need, compare_with_index);
            if (need)
                return need;
        }
    }
    return NULL;
}

const char *symbols_section(const struct symbols *symbols, const char *name, size_t *size)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(symbols->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(symbols->elf, section));) {
        const Elf_Data *data =
            gelf_getshdr(section, &header) &&
                    text_equal(elf_strptr(symbols->elf, names, header.sh_name), name)
                ? elf_rawdata(section, NULL)
                : NULL;
        if (data && data->d_buf) {
            *size = data->d_size;
            return data->d_buf;
        }
    }
    return NULL;
}

void symbols_visit_defined(const char *path, void (*visit)(const char *name, void *data),
                           void *data)
{
    Elf *elf = elf_map(path);
    struct table table = table_find(elf, SHT_DYNSYM);
    definitions_visit(&table, visit, data);
    elf_end(elf);
}

const char *symbols_newest_version(const struct symbols *symbols, const char *version)
{
    size_t series = strcspn(version, "0123456789");
    const char *newest = NULL;
    EACH (defined, symbols->versions)
        if (strncmp(*defined, version, series) == 0 && version_part(*defined + series, 0) >= 0 &&
            (!newest || version_compare(*defined + series, newest + series) > 0))
            newest = *defined;
    return newest;
}
