#include "report/trace/stand.h"

const char *const stand_end_names[] = {"still", "moved", "gone", NULL};

static const char *const place_names[] = {"elsewhere",  "serving",    "native", "likely",
                                          "collective", "rendezvous", NULL};
static const char *const link_names[] = {"unknown", "gloo", "nccl", NULL};

/* clang-format off */
#define RECORD struct stand_frame
static const struct schema frame_schema = SCHEMA(
    FIELD(file, FIELD_NAME), FIELD(function, FIELD_NAME), FIELD(line, FIELD_NUMBER),
    FIELD(users, FIELD_FLAG));
#undef RECORD

#define RECORD struct stand
const struct schema stand_schema = SCHEMA(
    FIELD(from, FIELD_NUMBER), FIELD(moving, FIELD_FLAG), FIELD(stopped, FIELD_FLAG),
    FIELD(place, FIELD_WORD, place_names), FIELD(receives, FIELD_FLAG), FIELD(site, FIELD_NUMBER),
    FIELD(activity, FIELD_WORD, activity_names), FIELD(state, FIELD_WORD, thread_state_names),
    FIELD(what, FIELD_TEXT), FIELD(frames, FIELD_LIST, &frame_schema), FIELD(numbered, FIELD_FLAG),
    FIELD(rank, FIELD_NUMBER), FIELD(world_size, FIELD_NUMBER), FIELD(master, FIELD_TEXT),
    FIELD(link, FIELD_WORD, link_names));
#undef RECORD
/* clang-format on */
