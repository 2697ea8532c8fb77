#include "report/watch/process/arguments.h"

#include <fnmatch.h>

#include "report/base/text.h"

/* A frame's variables, with the arguments first, start in the word after its state. Before 3.11
 * a stack of twenty blocks lies between. */
enum { FIRST_WITHOUT_BLOCKS = 11, BLOCK_BYTES = 240, WORD = sizeof(uint64_t) };

const struct code_names *argument_frame(const python_stack *stack,
                                        const struct python_argument *argument)
{
    EACH (frame, *stack)
        if (text_equal(frame->function, argument->function) &&
            fnmatch(argument->file, frame->file, 0) == 0)
            return frame;
    return NULL;
}

uint64_t argument_read(struct remote *remote, const struct interpreter *interpreter,
                       const struct code_names *frame, const struct python_argument *argument)
{
    uint64_t object, word = interpreter->layout.offsets[FRAME_STATE] / WORD + 1 + argument->index;
    uint64_t blocks = interpreter->minor < FIRST_WITHOUT_BLOCKS ? BLOCK_BYTES : 0;
    return frame && remote_word(remote, frame->frame + blocks + word * WORD, &object)
               ? object & PYTHON_ADDRESS_BITS
               : 0;
}
