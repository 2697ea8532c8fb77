#include "report/machine/jit_facts.h"

#include "report/base/text.h"
#include "report/base/version.h"

const char *const storage_names[] = {"lasting", "memory", "container", "temporary", NULL};

/* clang-format off */
#define RECORD struct library_code
static const struct schema code_schema = SCHEMA(
    FIELD(path, FIELD_NAME), FIELD(sm, FIELD_NUMBER), FIELD(verdict, FIELD_WORD, fit_names),
    FIELD(oldest_cubin, FIELD_NUMBER), FIELD(newest_cubin, FIELD_NUMBER),
    FIELD(oldest_ptx, FIELD_NUMBER), FIELD(ptx_bytes, FIELD_NUMBER),
    FIELD(ptx_modules, FIELD_NUMBER), FIELD(ptx_isa, FIELD_NUMBER),
    FIELD(forced_ptx_bytes, FIELD_NUMBER), FIELD(native_modules, FIELD_NUMBER));
#undef RECORD

#define RECORD struct cache_folder
static const struct schema cache_schema = SCHEMA(
    FIELD(path, FIELD_NAME), FIELD(bytes, FIELD_NUMBER), FIELD(uid, FIELD_NUMBER),
    FIELD(refusal, FIELD_TEXT), FIELD(storage, FIELD_WORD, storage_names),
    FIELD(changed, FIELD_NUMBER), FIELD(partial, FIELD_FLAG), FIELD(has_entries, FIELD_FLAG));
#undef RECORD

#define RECORD struct cache_use
const struct schema cache_use_schema = SCHEMA(
    FIELD(compiler, FIELD_NAME), FIELD(path, FIELD_TEXT), FIELD(variable, FIELD_TEXT),
    FIELD(set_by, FIELD_TEXT), FIELD(off_by, FIELD_TEXTS), FIELD(in_code, FIELD_FLAG),
    FIELD(keeps_all, FIELD_FLAG), FIELD(looked, FIELD_FLAG), FIELD(exists, FIELD_FLAG),
    FIELD(own_mounts, FIELD_FLAG), FIELD(refusal, FIELD_TEXT),
    FIELD(storage, FIELD_WORD, storage_names), FIELD(spare, FIELD_TEXT),
    FIELD(lasting_spare, FIELD_TEXT));
#undef RECORD

#define RECORD struct bytecode_use
const struct schema bytecode_use_schema = SCHEMA(
    FIELD(root, FIELD_NAME), FIELD(package, FIELD_TEXT), FIELD(ns, FIELD_NUMBER),
    FIELD(from, FIELD_NUMBER), FIELD(until, FIELD_NUMBER), FIELD(stored, FIELD_FLAG),
    FIELD(prefix, FIELD_TEXT), FIELD(turned_off, FIELD_FLAG), FIELD(refusal, FIELD_TEXT),
    FIELD(storage, FIELD_WORD, storage_names), FIELD(own_mounts, FIELD_FLAG),
    FIELD(spare, FIELD_TEXT));
#undef RECORD

#define RECORD struct recompile
const struct schema recompile_schema = SCHEMA(
    FIELD(compiler, FIELD_NAME), FIELD(function, FIELD_NAME), FIELD(file, FIELD_TEXT),
    FIELD(caller, FIELD_TEXT), FIELD(caller_file, FIELD_TEXT), FIELD(compiles, FIELD_NUMBER),
    FIELD(ns, FIELD_NUMBER), FIELD(id, FIELD_NUMBER));
#undef RECORD

#define RECORD struct ingredient
static const struct schema ingredient_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(before, FIELD_TEXT), FIELD(after, FIELD_TEXT));
#undef RECORD

#define RECORD struct cache_miss
static const struct schema miss_schema = SCHEMA(
    FIELD(compiler, FIELD_NAME), FIELD(path, FIELD_NAME),
    FIELD(changed, FIELD_LIST, &ingredient_schema), FIELD(more, FIELD_NUMBER),
    FIELD(function, FIELD_TEXT));
#undef RECORD

#define RECORD struct tool
static const struct schema tool_schema = SCHEMA(
    FIELD(name, FIELD_NAME), FIELD(path, FIELD_NAME), FIELD(release, FIELD_TEXT),
    FIELD(root, FIELD_TEXT), FIELD(for_xla, FIELD_FLAG), FIELD(for_triton, FIELD_FLAG));
#undef RECORD

#define RECORD struct jit_facts
const struct schema jit_facts_schema = SCHEMA(
    FIELD(code, FIELD_LIST, &code_schema), FIELD(caches, FIELD_LIST, &cache_schema),
    FIELD(tools, FIELD_LIST, &tool_schema), FIELD(tools_sought, FIELD_FLAG),
    FIELD(uses, FIELD_LIST, &cache_use_schema), FIELD(misses, FIELD_LIST, &miss_schema),
    FIELD(bytecode, FIELD_LIST, &bytecode_use_schema));
#undef RECORD
/* clang-format on */

bool code_is_mostly_native(const struct library_code *code)
{
    return code && code->native_modules > 0 && code->native_modules >= code->ptx_modules;
}

const struct library_code *jit_facts_code(const struct jit_facts *facts, const char *path, int sm)
{
    EACH (code, facts->code)
        if (code->sm == sm && text_equal(code->path, path))
            return code;
    return NULL;
}

const struct cache_folder *jit_facts_cache(const struct jit_facts *facts, const char *path)
{
    EACH (cache, facts->caches)
        if (text_equal(cache->path, path))
            return cache;
    return NULL;
}

bool tool_is_too_old(const struct tool *tool, const char *least)
{
    return tool->release && least && version_compare(tool->release, least) < 0;
}
