#include "report/redact/prose.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/redact/paths.h"
#include "report/redact/vocabulary.h"

#define DIGITS "0123456789"
#define ENDS_OF_WORD ":'\"`\n\t,;()[]{}<>=|"

struct scan {
    struct privacy *privacy;
    enum hiding hiding;
    const char *text, *at;
    const char *quote_end; /* while `at` is before this, it is in quotes */
    struct buffer result;
};

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || (byte & 0x80) || (byte && strchr("._-+@", byte));
}

/* Whether it is the start of an absolute path. "$ORIGIN/lib" and "GiB/s" hold none. */
static bool starts_path(const char *text, const char *at)
{
    bool after_option = at - text >= 2 && at[-2] == '-' && strchr("IL", at[-1]);
    return *at == '/' && (is_name_byte(at[1]) || (at[1] == '/' && is_name_byte(at[2]))) &&
           (at == text || after_option || !(is_name_byte(at[-1]) || strchr("}~*/", at[-1])));
}

/* A folder's name may have spaces. The last name may only if the path is quoted or stands alone. */
static size_t path_length(const char *text, const char *at)
{
    bool alone = at == text || (at[-1] == ':' && *text == '/');
    bool quoted = at > text && strchr("'\"", at[-1]);
    const char *ends = quoted ? (char[]){at[-1], '\n', '\0'} : alone ? ":\n" : ENDS_OF_WORD;
    size_t length = 0;
    while (!strchr(ends, at[length]) && !text_starts(at + length, " /"))
        length++;
    if (quoted || (alone && (!at[length] || at[length] == ':')))
        return length;
    const char *last = memrchr(at, '/', length),
               *space = memchr(last, ' ', length - (size_t)(last - at));
    length = space ? (size_t)(space - at) : length;
    return length - (at[length - 1] == '.' && at[length - 2] != '.');
}

text_list prose_paths(const char *text)
{
    text_list paths = {0};
    for (const char *at = text; (at = strchr(at, '/'));) {
        size_t length = starts_path(text, at) ? path_length(text, at) : 0;
        if (length)
            texts_add(&paths, text_slice(at, length));
        at += length ? length : 1;
    }
    return paths;
}

static void replace(struct scan *scan, size_t length, const char *replacement)
{
    buffer_add(&scan->result, replacement);
    scan->at += length;
}

/* These say which machine it is not, and so may explain a failure. */
static bool is_local_address(const char *address)
{
    return text_starts(address, "127.") || text_has_word("0.0.0.0 :: ::1", address);
}

/* The stand-ins are from the ranges that are set aside for tests and documentation. */
static const char *address_hide(struct privacy *privacy, const char *text, int family)
{
    struct in6_addr parsed;
    if (inet_pton(family, text, &parsed) != 1)
        return NULL;
    if (is_local_address(text) || name_is_public(privacy, text))
        return text;
    struct map_entry *entry = map_put(&privacy->addresses, text);
    size_t number = privacy->addresses.count;
    if (!entry->value)
        entry->value = family == AF_INET ? text_format("198.18.%zu.%zu", number / 256, number % 256)
                                         : text_format("2001:db8::%zx", number);
    return entry->value;
}

static const char *host_hide(struct privacy *privacy, const char *host)
{
    if (map_get(&privacy->aliases.hosts, host) || name_is_public(privacy, host) ||
        vocabulary_has_public_host(host))
        return host;
    return text_or(address_hide(privacy, host, AF_INET), name_stand_in(privacy, host));
}

/* Of a URL that is not a maker's own, there remain the scheme, a public host and the port. */
static bool url_take(struct scan *scan)
{
    const char *at = scan->at;
    if (!text_starts(at, "://"))
        return false;
    at += strlen("://");
    size_t length = strcspn(at, " \t\n'\"`<>)");
    const char *url = text_slice(at, length), *authority = text_slice(url, strcspn(url, "/?#"));
    const char *host = text_has(authority, "@") ? strrchr(authority, '@') + 1 : authority;
    const char *port = host + (*host == '[' ? strcspn(host, "]") : 0);
    port += strcspn(port, ":");
    const char *rest = url + strlen(authority), *path = text_slice(rest, strcspn(rest, "?#"));
    host = text_slice(host, (size_t)(port - host));
    bool public = vocabulary_has_public_url(text_format("%s%s", host, path));
    replace(scan, strlen("://") + length,
            text_format("://%s%.*s%s", host_hide(scan->privacy, host),
                        (int)strspn(port, ":" DIGITS), port,
                        public ? path : path_hide(scan->privacy, path)));
    return true;
}

static bool ipv6_take(struct scan *scan)
{
    size_t length = 0;
    while (length < INET6_ADDRSTRLEN && scan->at[length] &&
           strchr(DIGITS "abcdefABCDEF:.", scan->at[length]))
        length++;
    length -= length && scan->at[length - 1] == '.';
    if (length <= strlen("::") || !memchr(scan->at, ':', length) ||
        isalnum((unsigned char)scan->at[length]) || scan->at[length] == '_' ||
        scan->at[length - 1] == ':')
        return false;
    const char *hidden = address_hide(scan->privacy, text_slice(scan->at, length), AF_INET6);
    if (hidden)
        replace(scan, length, hidden);
    return hidden;
}

/* "node7.lab.example", "node7:29500", "(node7, 29500)" or "host='node7'". */
static bool is_host(const struct scan *scan, const char *word)
{
    const char *after = scan->at + strlen(word);
    after += strspn(after, "'\"");
    bool in_pair = text_starts(after, ", ");
    size_t digits = in_pair || *after == ':' ? strspn(after + 1 + in_pair, DIGITS) : 0;
    bool has_port = (digits == 4 || digits == 5) && (!in_pair || after[2 + digits] == ')') &&
                    isalpha((unsigned char)*word) && !vocabulary_extension(word);
    const char *before = scan->at - (scan->at > scan->text && strchr("'\"", scan->at[-1]));
    bool named = before - scan->text >= 5 && strncasecmp(before - 5, "host=", 5) == 0;
    return !strchr(word, '/') && (has_port || named || vocabulary_has_domain(word));
}

/* A library names its own files by paths that start with its package's name, or in its sources. */
static bool is_users_file(const struct scan *scan, const char *word, bool quoted)
{
    const char *extension = vocabulary_extension(word), *top = text_between(word, "", "/");
    if (!strchr(word, '/'))
        return extension && extension != word && !vocabulary_is_compiled_source(word);
    if (vocabulary_is_compiled_source(word) ||
        (text_ends(word, ".py") && *top != '.' && name_is_public(scan->privacy, top)))
        return false;
    return extension || quoted || *word == '.' || *word == '/';
}

static const char *word_hide(struct scan *scan, const char *word)
{
    struct privacy *privacy = scan->privacy;
    bool quoted = scan->quote_end && scan->at < scan->quote_end;
    bool called = scan->at[strlen(word)] == '(';
    bool hidden = scan->hiding == HIDE_ALL || (scan->hiding == HIDE_QUOTED && (quoted || called));
    const char *address = address_hide(privacy, word, AF_INET);
    if (address)
        return address;
    if (is_host(scan, word))
        return host_hide(privacy, word);
    if (hidden || is_users_file(scan, word, quoted) || name_is_own(privacy, word, quoted))
        return path_hide(privacy, *word == '/' ? word + 1 : word);
    /* As in "module.function" and "Class.method". */
    text_list parts = texts_split(strchr(word, '.') ? word : NULL, ".");
    EACH (part, parts)
        if (name_is_own(privacy, *part, quoted))
            word = text_replace(word, *part, name_stand_in(privacy, *part));
    return word;
}

static void word_take(struct scan *scan)
{
    size_t length = 0;
    while (is_name_byte(scan->at[length]) ||
           (scan->at[length] == '/' && !starts_path(scan->text, scan->at + length)))
        length++;
    while (length > 1 && scan->at[length - 1] == '.')
        length--;
    const char *word = text_slice(scan->at, length);
    bool is_scheme = text_starts(scan->at + length, "://");
    const char *hidden = scan->hiding == HIDE_PATHS || is_scheme ? word : word_hide(scan, word);
    if (*word == '/' && *hidden != '/')
        buffer_add(&scan->result, "/");
    replace(scan, length, hidden);
}

/* An apostrophe within a word opens nothing. */
static void byte_take(struct scan *scan)
{
    const char *at = scan->at++;
    if (strchr("'\"", *at) && (!scan->quote_end || at > scan->quote_end) &&
        (at == scan->text || !isalnum((unsigned char)at[-1]) || at[-1] == 'b'))
        scan->quote_end = at + 1 + strcspn(at + 1, (char[]){*at, '\n', '\0'});
    buffer_add_bytes(&scan->result, at, 1);
}

const char *prose_hide(struct privacy *privacy, const char *text, enum hiding hiding)
{
    struct scan scan = {privacy, hiding, text, .at = text};
    /* A word that stands alone is a value, as if it were quoted. */
    scan.quote_end = strpbrk(text, " '\"") ? NULL : text + strlen(text);
    while (*scan.at) {
        if (url_take(&scan) || (hiding > HIDE_PATHS && ipv6_take(&scan)))
            continue;
        if (starts_path(text, scan.at)) {
            size_t length = path_length(text, scan.at);
            replace(&scan, length, path_hide(privacy, text_slice(scan.at, length)));
        } else if (is_name_byte(*scan.at) || *scan.at == '/') {
            word_take(&scan);
        } else {
            byte_take(&scan);
        }
    }
    return buffer_text(&scan.result);
}
