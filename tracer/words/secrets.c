#include "tracer/words/secrets.h"

#include <stdbool.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define URL_ENDS " \t\n\"'<>"

enum { SHORTEST_VALUE = 4, SURE_LENGTH = 8, LONGEST_NAME = 64, LONGEST_WORD = 12 };
enum { GENERATED_LENGTH = 12, LONGEST_PASSWORD = 256 };

static const char mask[] = "***";

/* A name is a secret's if one of its words ends with one of the first, or is one of the second. */
static const char endings[][LONGEST_WORD] = {"token",      "secret",     "password",    "passwd",
                                             "passphrase", "credential", "credentials", "apikey",
                                             "accesskey",  "secretkey",  "signature",   "cookie"};
static const char words[][LONGEST_WORD] = {"key", "pass", "pwd", "auth",   "pat",
                                           "dsn", "sig",  "jwt", "webhook"};
/* As its last word, these say that the value only tells where the secret is. */
static const char places[][LONGEST_WORD] = {"path", "file", "dir", "sock", "type"};

static const struct {
    char start[LONGEST_WORD], also[8]; /* the characters that it has besides letters and digits */
    unsigned least;
} shapes[] = {
    {"hf_", "", 20},        {"api_org_", "", 20},
    {"ghp_", "", 20},       {"gho_", "", 20},
    {"ghs_", "", 20},       {"ghu_", "", 20},
    {"ghr_", "", 20},       {"github_pat_", "_", 20},
    {"glpat-", "-_.", 20},  {"sk-", "-_", 20},
    {"xoxb-", "-", 10},     {"xoxp-", "-", 10},
    {"AKIA", "", 16},       {"ASIA", "", 16},
    {"AIza", "-_", 30},     {"ya29.", "-_.", 20},
    {"nvapi-", "-_", 20},   {"pypi-AgE", "-_", 20},
    {"wandb_v1_", "_", 20}, {"dapi", "", 32},
    {"eyJ", "-_.", 30},     {"Bearer ", "-_.~+/=", 12},
    {"Basic ", "+/=", 16},
};

/* Not <ctype.h>, which follows the program's locale. */
static bool is_alphanumeric(char letter)
{
    return (unsigned)(letter | 0x20) - 'a' < 26 || (unsigned)letter - '0' < 10;
}

static bool is_one_of(char letter, const char *set)
{
    return letter && strchr(set, letter);
}

static size_t run_of(const char *text, const char *end, const char *also)
{
    const char *at = text;
    while (at < end && (is_alphanumeric(*at) || is_one_of(*at, also)))
        at++;
    return (size_t)(at - text);
}

static bool listed(const char *word, size_t length, const char (*list)[LONGEST_WORD], size_t count,
                   bool whole)
{
    for (size_t i = 0; i < count; i++) {
        size_t left = strlen(list[i]), at = length;
        while (left && at && (word[at - 1] | 0x20) == list[i][left - 1])
            left--, at--;
        if (!left && !(whole && at))
            return true;
    }
    return false;
}

/* PWD is a folder, and `key` in a message is a dictionary's, so a short word needs company. */
static bool names_secret(const char *name, size_t length)
{
    bool secret = false;
    const char *end = name + length;
    for (const char *word = name; word < end;) {
        size_t size = run_of(word, end, "");
        if (word + size == end && listed(word, size, places, COUNT_OF(places), true))
            return false;
        secret |= listed(word, size, endings, COUNT_OF(endings), false) ||
                  (size < length && listed(word, size, words, COUNT_OF(words), true));
        word += size + (word + size < end);
    }
    return secret;
}

/* Text comes a line at a time, so each line of a value is a secret of its own. */
void secrets_note(struct secrets *secrets, const char *variable)
{
    static const char switches[][LONGEST_WORD] = {"true", "false", "none"};
    const char *value = strchr(variable, '=');
    if (!value || !names_secret(variable, (size_t)(value - variable)))
        return;
    for (size_t length; *value++; value += length) {
        length = strcspn(value, "\r\n");
        if (length >= SHORTEST_VALUE && secrets->count < MOST_SECRETS &&
            !listed(value, length, switches, COUNT_OF(switches), true))
            secrets->items[secrets->count++] = (struct secret){value, length};
    }
}

/* Each finder looks at `at`, which follows `before`, and says how many bytes stay and then go. */
struct place {
    const char *at, *end;
    char before;
};

struct cut {
    size_t kept, removed;
};

static struct cut noted_value(const struct secrets *secrets, struct place place)
{
    size_t left = (size_t)(place.end - place.at), longest = 0;
    for (const struct secret *secret = secrets->items; secret < secrets->items + secrets->count;
         secret++) {
        size_t length = secret->length;
        if (*secret->text != *place.at || length > left || length <= longest ||
            memcmp(secret->text, place.at, length) != 0)
            continue;
        bool inside_word =
            is_alphanumeric(place.before) || (length < left && is_alphanumeric(place.at[length]));
        if (length >= SURE_LENGTH || !inside_word)
            longest = length;
    }
    return (struct cut){0, longest};
}

static const char *find_any(const char *text, const char *end, const char *set)
{
    while (text < end && !is_one_of(*text, set))
        text++;
    return text;
}

static bool is_number(const char *text, const char *end)
{
    while (text < end && (unsigned)*text - '0' < 10)
        text++;
    return text == end;
}

static const char *nearer(const char *at, const char *end, size_t most)
{
    return (size_t)(end - at) > most ? at + most : end;
}

/* People leave an @ or a slash in a password unescaped. So the last @ counts, and a slash ends the
 * search only where what follows the colon can be a port. */
static struct cut url_credentials(struct place place)
{
    static const char mark[] = "://";
    if (place.end - place.at < 3 || memcmp(place.at, mark, 3) != 0)
        return (struct cut){0};
    const char *start = place.at + 3, *end = find_any(start, place.end, "/" URL_ENDS);
    const char *last = memrchr(start, '@', (size_t)(end - start));
    const char *colon = find_any(start, end, ":");
    if (!last && colon < end && *start != '[' && !is_number(colon + 1, end)) {
        end = find_any(end, nearer(end, place.end, LONGEST_PASSWORD), URL_ENDS);
        last = memrchr(start, '@', (size_t)(end - start));
    }
    return (struct cut){3, last ? (size_t)(last - start) : 0};
}

/* curl's -u NAME:PASSWORD. Docker's has two numbers. */
static struct cut user_option(struct place place)
{
    static const char options[][LONGEST_WORD + 1] = {"-u", "--user", "--proxy-user"};
    const char *limit = nearer(place.at, place.end, LONGEST_PASSWORD);
    size_t length = *place.at == '-' ? run_of(place.at, limit, "-") : 0, i = 0;
    while (i < COUNT_OF(options) &&
           (strlen(options[i]) != length || memcmp(options[i], place.at, length) != 0))
        i++;
    if (i == COUNT_OF(options))
        return (struct cut){0};
    const char *name = place.at + length;
    while (name < limit && is_one_of(*name, " =,'\""))
        name++;
    const char *colon = find_any(name, limit, ":/" URL_ENDS);
    if (colon == limit || *colon != ':' || is_number(name, colon))
        return (struct cut){0};
    const char *end = find_any(colon + 1, place.end, URL_ENDS);
    return (struct cut){(size_t)(colon + 1 - place.at), (size_t)(end - colon - 1)};
}

static struct cut known_shape(struct place place)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t length = *shapes[i].start == *place.at ? strlen(shapes[i].start) : 0;
        if (!length || length > (size_t)(place.end - place.at) ||
            memcmp(place.at, shapes[i].start, length) != 0)
            continue;
        size_t rest = run_of(place.at + length, place.end, shapes[i].also);
        if (rest >= shapes[i].least)
            return (struct cut){length, rest};
    }
    return (struct cut){0};
}

/* Whether it starts with what no person would choose as a word or a name. */
static bool looks_generated(const char *value, const char *end)
{
    size_t length = run_of(value, nearer(value, end, LONGEST_NAME), "");
    size_t digits = 0;
    for (size_t i = 0; i < length; i++)
        digits += value[i] <= '9';
    return length >= GENERATED_LENGTH && digits && digits < length;
}

/* Whether a colon after it starts a setting's value, and not the message of an exception or the
 * rest of a sentence, as after "InvalidPassword" or "token". */
static bool is_setting(const char *name, size_t length)
{
    static const char plain[][LONGEST_WORD] = {"password", "passwd", "passphrase", "secret",
                                               "apikey"};
    return memchr(name, '_', length) || listed(name, length, plain, COUNT_OF(plain), true);
}

/* token=VALUE, password = "VALUE", 'api_key': 'VALUE', --token VALUE, '--token', 'VALUE' and the
 * header X-Api-Key: VALUE. Prose has "token: " too, so any other gap asks more of the value. */
static bool gap_assigns(const char *name, const char *gap, const char *value)
{
    size_t length = (size_t)(value - gap);
    if (gap - name > 2 && memchr(name, '-', (size_t)(gap - name)) &&
        (name[1] == '-' || *gap == ':'))
        return true;
    if (!is_one_of(value[-1], "'\""))
        return (*gap == '=' && length == 1) ||
               (*gap == ':' && is_setting(name, (size_t)(gap - name)));
    return memchr(gap, '=', length) ||
           (memchr(gap, ':', length) &&
            (is_one_of(*gap, "'\"") || is_setting(name, (size_t)(gap - name))));
}

static struct cut named_value(struct place place)
{
    const char *limit = nearer(place.at, place.end, LONGEST_NAME);
    const char *gap = place.at + run_of(place.at, limit, "-_"), *value = gap;
    while (value < limit && is_one_of(*value, " =:,'\""))
        value++;
    size_t name_length = (size_t)(gap - place.at);
    if (!name_length || value == gap)
        return (struct cut){0};
    bool generated = looks_generated(value, place.end);
    bool short_name_counts = generated || is_one_of(place.before, "?&");
    if (!(generated || gap_assigns(place.at, gap, value)) ||
        !(names_secret(place.at, name_length) ||
          (short_name_counts && listed(place.at, name_length, words, COUNT_OF(words), true))))
        return (struct cut){0};
    bool quoted = is_one_of(value[-1], "'\"");
    const char *end = value;
    while (end < place.end && *end != '\n' &&
           (quoted ? *end != value[-1] : !is_one_of(*end, " \t&,;)'\"")))
        end++;
    size_t length = (size_t)(end - value);
    return (struct cut){(size_t)(value - place.at), length >= SHORTEST_VALUE ? length : 0};
}

static struct cut cut_at(const struct secrets *secrets, struct place place, bool noted_only)
{
    if (noted_only)
        return noted_value(secrets, place);
    struct cut cut = url_credentials(place);
    if (!cut.removed && !is_alphanumeric(place.before))
        cut = known_shape(place);
    if (cut.removed || is_alphanumeric(place.before) || is_one_of(place.before, "-_"))
        return cut;
    cut = user_option(place);
    return cut.removed ? cut : named_value(place);
}

static size_t pass(const struct secrets *secrets, char *text, size_t length, bool noted_only)
{
    char *out = text;
    for (struct place place = {text, text + length, '\n'}; place.at < place.end;) {
        struct cut cut = cut_at(secrets, place, noted_only);
        size_t kept = cut.removed ? cut.kept : 1;
        place.before = place.at[kept + cut.removed - 1];
        size_t masked = cut.removed < strlen(mask) ? cut.removed : strlen(mask);
        out = (char *)memmove(out, place.at, kept) + kept;
        out = mempcpy(out, mask, masked);
        place.at += kept + cut.removed;
    }
    return (size_t)(out - text);
}

/* Noted values go first: a shape might take only the start of one. */
size_t secrets_remove(const struct secrets *secrets, char *text, size_t length)
{
    if (secrets->count)
        length = pass(secrets, text, length, true);
    return pass(secrets, text, length, false);
}
