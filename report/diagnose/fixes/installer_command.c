#include "report/diagnose/fixes/installer_command.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/quote.h"
#include "report/base/text.h"
#include "report/knowledge/installers.h"
#include "report/packages/job.h"

/* A name may stand within quotes, in a script for sed, so it keeps only what names are made of. */
static const char *safe_name(const char *requirement)
{
    const char *name = text_slice(requirement, strcspn(requirement, " [(<>=!~;"));
    return text_slice(name, strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_."));
}

/* In one pass, so that braces in a user's text are never taken for a field. */
static void fill(struct buffer *command, const char *form, const setting_list *fields,
                 const text_list *requirements, const char *name)
{
    for (const char *at = form; *at; at++) {
        const char *inner = *at == '<'   ? text_between(at, "<", ">")
                            : *at == '{' ? text_between(at, "{", "}")
                                         : NULL;
        if (!inner)
            buffer_add_bytes(command, at, 1);
        else if (*at == '{')
            buffer_add(command, text_or(settings_get(fields, inner), name));
        else
            EACH (each, *requirements) {
                buffer_add(command, each == requirements->items ? "" : " ");
                fill(command, inner, fields, requirements, safe_name(*each));
            }
        at += inner ? strlen(inner) + 1 : 0;
    }
}

const char *installer_command(const char *form, const struct python *python,
                              const text_list *requirements, const char *index)
{
    python = python ? python : &(const struct python){0};
    const struct setting known[] = {
        {"tool", text_or(python->tool, installer_find(python->manager)->tool)},
        {"python", text_or(python->executable, "python3")},
        {"prefix", python->prefix},
        {"environment", path_base(python->prefix)},
        {"manifest", python->manifest},
        {"project", python->manifest ? path_folder(python->manifest) : NULL},
        {"index", index},
        {"label", index ? text_format("%s-%s", text_between(text_between(index, ".", "/"), "", "."),
                                      path_base(index))
                        : NULL},
    };
    setting_list fields = {0};
    for (size_t i = 0; i < COUNT(known); i++)
        *LIST_ADD(fields) =
            (struct setting){known[i].name, quote_shell(text_or(known[i].value, "."))};
    *LIST_ADD(fields) = (struct setting){"packages", quote_command(requirements)};

    struct buffer command = {0};
    fill(&command, form, &fields, requirements, "");
    return buffer_text(&command);
}
