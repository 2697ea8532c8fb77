#include "report/machine/host_state.h"

#include "report/base/text.h"

static const char *const mode_names[] = {"shared", "exclusive", "prohibited", NULL};
static const char *const flaw_names[] = {"sound", "pointer",      "empty", "cut",
                                         "text",  "other-format", NULL};

/* clang-format off */
#define RECORD struct occupant
static const struct schema occupant_schema = SCHEMA(
    FIELD(pid, FIELD_NUMBER), FIELD_SAVED_AS("occupant", program, FIELD_TEXT),
    FIELD(other_user, FIELD_FLAG), FIELD(bytes, FIELD_NUMBER));
#undef RECORD

#define RECORD struct gpu_use
static const struct schema gpu_use_schema = SCHEMA(
    FIELD(uuid, FIELD_TEXT), FIELD(total, FIELD_NUMBER), FIELD(used, FIELD_NUMBER),
    FIELD(mode, FIELD_WORD, mode_names), FIELD(occupants, FIELD_LIST, &occupant_schema));
#undef RECORD

#define RECORD struct port_use
static const struct schema port_schema = SCHEMA(
    FIELD(number, FIELD_NUMBER), FIELD(guessed, FIELD_FLAG), FIELD(taken, FIELD_FLAG),
    FIELD(occupant, FIELD_RECORD, &occupant_schema), FIELD(spare, FIELD_NUMBER));
#undef RECORD

#define RECORD struct place_state
static const struct schema place_schema = SCHEMA(
    FIELD(path, FIELD_TEXT), FIELD(exists, FIELD_FLAG), FIELD(mount, FIELD_TEXT),
    FIELD(size, FIELD_NUMBER), FIELD(free, FIELD_NUMBER), FIELD(noexec, FIELD_FLAG),
    FIELD(refusal, FIELD_TEXT), FIELD(variable, FIELD_TEXT), FIELD(spare, FIELD_TEXT));
#undef RECORD

#define RECORD struct weights_file
static const struct schema weights_schema = SCHEMA(
    FIELD(path, FIELD_NAME), FIELD(flaw, FIELD_WORD, flaw_names), FIELD(bytes, FIELD_NUMBER),
    FIELD(due_bytes, FIELD_NUMBER), FIELD(format, FIELD_TEXT), FIELD(checkout, FIELD_TEXT),
    FIELD(guessed, FIELD_FLAG));
#undef RECORD

#define RECORD struct toolkit
static const struct schema toolkit_schema = SCHEMA(
    FIELD(nvcc, FIELD_NAME), FIELD(release, FIELD_NAME), FIELD(newest_gcc, FIELD_NUMBER),
    FIELD(used, FIELD_FLAG));
#undef RECORD

#define RECORD struct host_compiler
static const struct schema host_compiler_schema = SCHEMA(
    FIELD(path, FIELD_NAME), FIELD(major, FIELD_NUMBER));
#undef RECORD

#define RECORD struct lost_interpreter
static const struct schema script_schema = SCHEMA(
    FIELD(script, FIELD_TEXT), FIELD(interpreter, FIELD_TEXT), FIELD(beside, FIELD_TEXT));
#undef RECORD

#define RECORD struct limits
static const struct schema limits_schema = SCHEMA(
    FIELD(memory, FIELD_NUMBER), FIELD(cgroup_memory, FIELD_NUMBER),
    FIELD(address_space, FIELD_NUMBER), FIELD(locked_memory, FIELD_NUMBER),
    FIELD(open_files, FIELD_NUMBER), FIELD(cores, FIELD_NUMBER));
#undef RECORD

#define RECORD struct host_state
const struct schema host_state_schema = SCHEMA(
    FIELD(known, FIELD_FLAG), FIELD(late_s, FIELD_NUMBER),
    FIELD(limits, FIELD_RECORD, &limits_schema), FIELD(shm, FIELD_RECORD, &place_schema),
    FIELD_SAVED_AS("gpu_uses", gpus, FIELD_LIST, &gpu_use_schema), FIELD(nvswitch, FIELD_FLAG),
    FIELD(fabric_manager, FIELD_FLAG), FIELD(infiniband, FIELD_FLAG),
    FIELD(uvm_misnumbered, FIELD_FLAG), FIELD(interfaces, FIELD_TEXTS),
    FIELD(nccl_settings, FIELD_TEXTS), FIELD(port, FIELD_RECORD, &port_schema),
    FIELD(places, FIELD_LIST, &place_schema), FIELD(weights_checked, FIELD_NUMBER),
    FIELD(weights, FIELD_LIST, &weights_schema), FIELD(hub_program, FIELD_TEXT),
    FIELD(sought_compiler, FIELD_TEXT), FIELD(spare_compiler, FIELD_TEXT),
    FIELD(git_lfs, FIELD_FLAG), FIELD(toolkits, FIELD_LIST, &toolkit_schema),
    FIELD(host_compilers, FIELD_LIST, &host_compiler_schema),
    FIELD(script, FIELD_RECORD, &script_schema), FIELD(program_folder, FIELD_TEXT));
#undef RECORD
/* clang-format on */

const struct place_state *host_state_place(const struct host_state *state, const char *path)
{
    EACH (place, state->places)
        if (text_equal(place->path, path))
            return place;
    return NULL;
}
