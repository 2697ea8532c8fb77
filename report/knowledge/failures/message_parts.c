#include "report/knowledge/failures/message_parts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/text.h"

enum { LAST_PORT = 65535 };

/* No figure of a real message comes near this, and any that is below it fits an int64_t. */
#define LARGEST_FIGURE 1e18

static double number_after(const char *message, const char *label, char **end)
{
    const char *at = message ? strstr(message, label) : NULL;
    if (!at || !isdigit((unsigned char)at[strlen(label)]))
        return 0;
    double number = strtod(at + strlen(label), end);
    return number < LARGEST_FIGURE ? number : 0;
}

double message_number(const char *message, const char *label)
{
    return number_after(message, label, NULL);
}

int64_t message_bytes(const char *message, const char *label)
{
    static const char *const units[] = {" KiB", " MiB", " GiB", " TiB"};
    char *unit = NULL;
    double bytes = number_after(message, label, &unit);
    for (size_t i = 0; i < COUNT(units); i++)
        if (text_starts(unit, units[i]))
            bytes *= (double)((int64_t)1024 << (10 * i));
    return bytes < LARGEST_FIGURE ? (int64_t)bytes : 0;
}

int message_port(const char *message)
{
    /* As c10d, Gloo, asyncio, Node and ZeroMQ write it. */
    static const char *const labels[] = {"port: ", "port=",    "port ",      "]:",         "', ",
                                         ":::",    "0.0.0.0:", "127.0.0.1:", "localhost:", "*:"};
    for (size_t i = 0; i < COUNT(labels); i++) {
        double port = message_number(message, labels[i]);
        if (port >= 1 && port <= LAST_PORT)
            return (int)port;
    }
    return 0;
}

/* An apostrophe within a word opens nothing. */
text_list message_quotes(const char *message)
{
    text_list quotes = {0};
    for (const char *at = text_or(message, ""); *at; at++) {
        if (!strchr("'\"", *at) || (at > message && isalpha((unsigned char)at[-1]) &&
                                    at - 1 > message && isalpha((unsigned char)at[-2])))
            continue;
        size_t length = strcspn(at + 1, (const char[]){*at, '\n', '\0'});
        if (at[1 + length] != *at)
            continue;
        if (length)
            texts_add(&quotes, text_slice(at + 1, length));
        at += 1 + length;
    }
    return quotes;
}

const char *message_path(const char *message)
{
    text_list quotes = message_quotes(message);
    EACH (quote, quotes)
        if (strchr(*quote, '/') && !text_has(*quote, "://") && !text_has(*quote, "repo_name"))
            return *quote;
    text_list words = texts_split(message, " \n");
    EACH (word, words)
        if (**word == '/')
            return text_slice(*word, strcspn(*word, ":,"));
    return quotes.count && !text_has(quotes.items[0], "://") ? quotes.items[0] : NULL;
}
