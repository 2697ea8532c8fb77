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

static uint64_t variable_read(struct remote *remote, const struct interpreter *interpreter,
                              const struct code_names *frame, uint64_t index)
{
    uint64_t object, code, word = interpreter->layout.offsets[FRAME_STATE] / WORD + 1 + index;
    uint64_t blocks = interpreter->minor < FIRST_WITHOUT_BLOCKS ? BLOCK_BYTES : 0;
    remote_refresh(remote);
    /* The frame may have returned since, and its place may hold a value of the job's. */
    return remote_word(remote, frame->frame + blocks + word * WORD, &object) &&
                   remote_word(remote, frame->frame + interpreter->layout.offsets[FRAME_CODE],
                               &code) &&
                   code == frame->code
               ? object & PYTHON_ADDRESS_BITS
               : 0;
}

/* A new frame gets its code just before its arguments, so one look is not enough. */
uint64_t argument_read(struct remote *remote, const struct interpreter *interpreter,
                       const struct code_names *frame, const struct python_argument *argument)
{
    uint64_t object = frame ? variable_read(remote, interpreter, frame, argument->index) : 0;
    return object && variable_read(remote, interpreter, frame, argument->index) == object ? object
                                                                                          : 0;
}
