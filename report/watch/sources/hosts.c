#include "report/watch/sources/hosts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/watch/process/caches.h"
#include "report/watch/process/frame_texts.h"
#include "report/watch/process/procfs.h"

enum { PAUSE_PER_COST = 200, MOST_FRAMES_SEARCHED = 2, HTTP_PORT = 80, HTTPS_PORT = 443 };

#define HOST_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:[]"

struct url {
    struct request request;
    int port;
};

/* A user's name and password stand before an @, and are left behind. */
static bool url_split(const char *text, struct url *url)
{
    bool secure = text_starts(text, "https://");
    if ((!secure && !text_starts(text, "http://")) || strpbrk(text, " \n{"))
        return false;
    const char *start = strstr(text, "//") + 2, *end = start + strcspn(start, "/?#");
    const char *at = memrchr(start, '@', (size_t)(end - start));
    start = at ? at + 1 : start;
    const char *host = text_slice(start, (size_t)(end - start)), *colon = strrchr(host, ':');
    *url = (struct url){{host, end}, secure ? HTTPS_PORT : HTTP_PORT};
    if (colon && !text_ends(host, "]"))
        url->port = (int)strtol(colon + 1, NULL, 10);
    /* A password with a slash in it is no host. */
    return *host && !host[strspn(host, HOST_LETTERS)] && strlen(host) < LONGEST_HOST &&
           url->port > 0 && (at || !strchr(end, '@'));
}

static const char *url_take(const char *text, const void *data)
{
    const struct known_socket *socket = data;
    struct url url;
    return url_split(text, &url) && (!socket || url.port == socket->port) ? text : NULL;
}

/* The outer functions of a client have the whole URL, and the inner ones only its parts. */
static const char *url_search(const struct member *member, const python_stack *stack,
                              const struct known_socket *socket)
{
    struct remote remote;
    if (!remote_open(&remote, member->pid))
        return NULL;
    const char *url = NULL;
    for (size_t i = stack->count, searched = 0; i-- > 0 && !url && searched < MOST_FRAMES_SEARCHED;)
        if (stack->items[i].match.role == ENTRY_FETCHES) {
            url = frame_texts_search(&remote, &member->image.interpreter, stack->items[i].frame,
                                     url_take, socket);
            searched++;
        }
    remote_close(&remote);
    return url;
}

/* A program such as curl has it among its arguments. */
static const char *url_argument(const struct member *member, const struct known_socket *socket)
{
    text_list arguments = procfs_texts(member->pid, "cmdline");
    EACH (argument, arguments)
        if (url_take(*argument, socket))
            return *argument;
    return NULL;
}

struct request request_find(struct member *member, const python_stack *stack,
                            struct known_socket *socket, int64_t now)
{
    if (now < member->sources.next_naming)
        return (struct request){0};
    int64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    const char *text = stack ? url_search(member, stack, socket) : url_argument(member, socket);
    member->sources.next_naming =
        now + (clock_ns(CLOCK_THREAD_CPUTIME_ID) - before) * PAUSE_PER_COST;
    struct url url = {0};
    if (text)
        url_split(text, &url);
    if (socket)
        socket->named = true;
    if (socket && text)
        snprintf(socket->host, sizeof socket->host, "%s", url.request.host);
    return url.request;
}

const char *hub_cache_of(const struct cache_user *user)
{
    static const struct {
        const char *variable, *below;
    } places[] = {
        {"HF_HUB_CACHE", ""},
        {"HUGGINGFACE_HUB_CACHE", ""},
        {"HF_HOME", "/hub"},
        {"XDG_CACHE_HOME", "/huggingface/hub"},
        {"HOME", "/.cache/huggingface/hub"},
    };
    for (size_t i = 0; i < COUNT(places); i++)
        EACH (variable, user->variables)
            if (text_equal(variable->name, places[i].variable) && *variable->value)
                return path_tidy(path_join(text_or(user->cwd, "/"),
                                           text_format("%s%s", variable->value, places[i].below)));
    return NULL;
}

/* A file is asked for as /OWNER/NAME/resolve/REVISION/FILE, and a model's description as
 * /api/models/OWNER/NAME. */
bool hub_has_copy(const struct member *member, const char *path)
{
    struct cache_user user = cache_user_of(member);
    const char *cache = hub_cache_of(&user), *file = text_between(path, "/resolve/", "?");
    const char *repository =
        file ? text_between(path, "/", "/resolve/") : text_between(path, "/api/", "?");
    text_list words = texts_split(repository, "/");
    if (!cache || !words.count)
        return false;
    bool has_kind = text_has_word("models datasets", words.items[0]);
    size_t most = has_kind ? 3 : 2;
    words.count = words.count < most ? words.count : most;
    const char *folder = text_format("%s/%s%s", folder_view_path(&user.view, cache),
                                     has_kind ? "" : "models--", texts_join(&words, "--"));
    return disk_glob(folder, "snapshots/*/*").count > 0;
}
