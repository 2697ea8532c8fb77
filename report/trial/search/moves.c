#include "report/trial/search/moves.h"

#include <string.h>

#include "report/packages/metadata.h"
#include "report/steps/arguments.h"

struct move move_to(const char *name, const char *version)
{
    return (struct move){name, .specifiers = text_format("==%s", version)};
}

const char *move_version(const struct move *move)
{
    return text_starts(move->specifiers, "==") && !strpbrk(move->specifiers, ",*")
               ? move->specifiers + strlen("==")
               : NULL;
}

const struct move *moves_find(const move_list *moves, const char *name)
{
    EACH (move, *moves)
        if (text_equal(move->name, name))
            return move;
    return NULL;
}

move_list moves_join(const move_list *earlier, const move_list *later)
{
    move_list all = {0};
    EACH (move, *earlier)
        if (!move->name || !moves_find(later, move->name))
            *LIST_ADD(all) = *move;
    EACH (move, *later)
        *LIST_ADD(all) = *move;
    return all;
}

move_list moves_without(const move_list *moves, size_t index)
{
    move_list rest = {0};
    EACH (move, *moves)
        if (move != &moves->items[index])
            *LIST_ADD(rest) = *move;
    return rest;
}

bool moves_touch(const move_list *moves, const char *name)
{
    EACH (move, *moves)
        EACH (step, move->steps)
            EACH (package, step->packages)
                if (text_equal(metadata_requirement(*package).name, name))
                    return true;
    return moves_find(moves, name);
}

const char *moves_key(const move_list *moves)
{
    text_list parts = {0};
    EACH (move, *moves) {
        if (move->name)
            texts_add_once(&parts, text_format("%s%s", move->name, move->specifiers));
        EACH (step, move->steps) {
            text_list words = step_arguments(step);
            texts_add_once(&parts,
                           text_format("%s %s=%s", texts_join(&words, " "), text_or(step->name, ""),
                                       texts_join(&step->values, ":")));
        }
    }
    texts_sort(&parts);
    return texts_join(&parts, "\n");
}
