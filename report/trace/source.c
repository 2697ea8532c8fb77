#include "report/trace/source.h"

static const char *const copy_names[] = {"unknown", "file", "others", "none", NULL};

/* clang-format off */
#define RECORD struct watched_source
const struct schema watched_source_schema = SCHEMA(
    FIELD(what, FIELD_NAME), FIELD(is_host, FIELD_FLAG), FIELD(ns, FIELD_NUMBER),
    FIELD(bytes, FIELD_NUMBER), FIELD(counted_ns, FIELD_NUMBER),
    FIELD(size, FIELD_NUMBER), FIELD(mapped, FIELD_FLAG),
    FIELD(file_system, FIELD_TEXT), FIELD(mount, FIELD_TEXT), FIELD(is_hub, FIELD_FLAG),
    FIELD(hub_copy, FIELD_WORD, copy_names), FIELD(spare, FIELD_TEXT),
    FIELD(spare_bytes, FIELD_NUMBER), FIELD(connects, FIELD_FLAG), FIELD(may_idle, FIELD_FLAG),
    FIELD(silent_ns, FIELD_NUMBER),
    FIELD(saved_to, FIELD_TEXT), FIELD(hub_cache, FIELD_TEXT),
    FIELD(storage, FIELD_WORD, storage_names));
#undef RECORD
/* clang-format on */
