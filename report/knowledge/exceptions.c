#include "report/knowledge/exceptions.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

static const struct {
    enum exception_class class;
    const char *types;
} classes[] = {
    {EXCEPTION_PLAIN,
     "AttributeError FileExistsError FileNotFoundError FloatingPointError ImportError "
     "IndentationError IndexError IsADirectoryError JSONDecodeError KeyError MemoryError "
     "ModuleNotFoundError NameError NotADirectoryError NotImplementedError OverflowError "
     "PermissionError RecursionError StopIteration SyntaxError TimeoutExpired TypeError "
     "UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError"},
    {EXCEPTION_OF_CHILD, "BrokenProcessPool CalledProcessError ChildFailedError ChildProcessError "
                         "ProcessExitedException ProcessRaisedException TerminatedWorkerError"},
    {EXCEPTION_FROM_OUTSIDE,
     "BrokenBarrierError BrokenPipeError CancelledError ConnectionResetError KeyboardInterrupt"
     " SignalException"},
};

static bool is_among(const char *types, const char *type)
{
    const char *dot = type ? strrchr(type, '.') : NULL;
    return type && *type && text_has_word(types, dot ? dot + 1 : type);
}

enum exception_class exception_class(const char *type)
{
    for (size_t i = 0; i < COUNT(classes); i++)
        if (is_among(classes[i].types, type))
            return classes[i].class;
    return EXCEPTION_OPEN;
}

bool exception_is_of_import(const char *type)
{
    return is_among("ImportError ModuleNotFoundError", type);
}

bool exception_quotes_code(const char *type)
{
    return is_among("AttributeError KeyError NameError TypeError UnboundLocalError", type);
}

bool exception_is_of_absence(const char *type)
{
    return exception_is_of_import(type) || exception_class(type) == EXCEPTION_OPEN ||
           is_among("AttributeError NameError NotImplementedError", type);
}
