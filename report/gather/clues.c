#include "report/gather/clues.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/knowledge/failures/message_parts.h"

enum { MOST_WORDS = 200, MOST_PORTS = 12, MOST_SCRIPTS = 4, LAST_PORT = 65535 };

/* Those of torchrun, vLLM, SGLang, Gradio and llama.cpp. */
static const int usual_ports[] = {29500, 8000, 30000, 7860, 8080};

/* Given a damaged file, these fail in more ways than a table of messages can hold. */
static const char *const weights_readers[] = {"/torch/serialization.py", "/safetensors/"};
static const char errors_of_reading[] =
    "OSError EOFError RuntimeError ValueError _pickle.UnpicklingError";

const char *clue_to_program(const struct statement *statement)
{
    const frame_list *frames = &statement->frames;
    bool by_subprocess =
        frames->count && text_equal(frames->items[frames->count - 1].function, "_execute_child");
    return by_subprocess && text_equal(statement->type, "FileNotFoundError")
               ? text_between(statement->message, ": '", "'")
               : NULL;
}

/* A table of data may lack a column called RANK too, so the key must be one of os.environ. */
static bool lacks_launchers_variable(const struct statement *statement)
{
    const frame_list *frames = &statement->frames;
    return frames->count && text_equal(statement->type, "KeyError") &&
           text_matches_any("'RANK' 'WORLD_SIZE'", text_or(statement->message, "")) &&
           text_matches_any("*/os.py <frozen?os>",
                            text_or(frames->items[frames->count - 1].file, ""));
}

const char *clue_to_topic(const struct statement *statement)
{
    if (statement->known)
        return statement->known->topic;
    if (clue_to_program(statement))
        return "program-absent";
    if (lacks_launchers_variable(statement))
        return "launcher-variable";
    for (const struct statement *link = statement;
         link && text_has_word(errors_of_reading, link->type); link = link->inner)
        EACH (frame, link->frames)
            for (size_t i = 0; i < COUNT(weights_readers); i++)
                if (text_has(frame->file, weights_readers[i]) &&
                    text_starts(frame->function, "load"))
                    return "weights-unread";
    return NULL;
}

static void words_add(text_list *words, text_list more)
{
    EACH (word, more)
        if (words->count < MOST_WORDS && strlen(*word) < PATH_MAX)
            texts_add_once(words, *word);
}

static text_list argument_words(const struct process *process)
{
    text_list words = {0};
    for (size_t i = 1; i < process->argv.count; i++) {
        words_add(&words, texts_split(process->argv.items[i], "=,"));
        words_add(&words, message_quotes(process->argv.items[i]));
    }
    return words;
}

/* The line that fails often names a variable, which the user's own script sets further up. */
static text_list script_words(const struct process *process, const struct statement *statement)
{
    text_list words = {0}, scripts = {0};
    const char *cwd = text_or(process->environment->cwd, "/");
    EACH (frame, statement->frames)
        if (text_ends(frame->file, ".py") && !text_has(frame->file, "/lib/python") &&
            !text_has(frame->file, "-packages/") && scripts.count < MOST_SCRIPTS &&
            texts_add_once(&scripts, frame->file))
            words_add(&words, message_quotes(disk_read(path_join(cwd, frame->file))));
    return words;
}

clue_list clues_to_files(const struct process *process, const struct statement *statement)
{
    text_list named = {0}, in_frames = {0};
    words_add(&named, message_quotes(statement->message));
    text_list words = texts_split(statement->message, " \n:,'\"");
    EACH (word, words)
        if (strchr(*word, '/') || strchr(*word, '.'))
            words_add(&named, (text_list){word, 1, 1});
    EACH (frame, statement->frames)
        words_add(&in_frames, message_quotes(frame->source));

    clue_list clues = {0};
    *LIST_ADD(clues) = named;
    *LIST_ADD(clues) = in_frames;
    *LIST_ADD(clues) = argument_words(process);
    *LIST_ADD(clues) = script_words(process, statement);
    return clues;
}

static void ports_add(port_list *ports, const char *text)
{
    text_list words = texts_split(text, " =:,()'\"");
    EACH (word, words) {
        char *end;
        long number = strtol(*word, &end, 10);
        if (!*end && number >= 80 && number <= LAST_PORT && ports->count < MOST_PORTS)
            *LIST_ADD(*ports) = (int)number;
    }
}

port_list clues_to_port(const struct process *process, const struct statement *statement)
{
    port_list ports = {0};
    EACH (frame, statement->frames)
        ports_add(&ports, frame->source);
    for (size_t i = 1; i < process->argv.count; i++)
        if (text_has(process->argv.items[i], "port") ||
            text_has(process->argv.items[i - 1], "port"))
            ports_add(&ports, process->argv.items[i]);
    ports_add(&ports, process_variable(process, "MASTER_PORT"));
    for (size_t i = 0, own = ports.count; !own && i < COUNT(usual_ports); i++)
        *LIST_ADD(ports) = usual_ports[i];
    return ports;
}

const char *clue_to_unmapped_file(const struct facts *facts, const struct load *load)
{
    const char *reason = load->error ? strstr(load->error, ": failed to map segment") : NULL;
    if (!reason)
        return NULL;
    const char *name = text_slice(load->error, (size_t)(reason - load->error));
    if (strchr(name, '/'))
        return path_tidy(path_join(text_or(load->environment->cwd, "/"), name));
    EACH (retrace, facts->retraces)
        EACH (lookup, retrace->lookups)
            if (text_equal(retrace->error, load->error) && text_equal(lookup->name, name))
                return lookup->found ? path_tidy(lookup->found) : NULL;
    return NULL;
}
