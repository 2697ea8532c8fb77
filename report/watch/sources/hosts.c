#include "report/watch/sources/hosts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/clock.h"
#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/machine/state/weights.h"
#include "report/watch/process/budget.h"
#include "report/watch/process/caches.h"
#include "report/watch/process/frame_texts.h"
#include "report/watch/process/procfs.h"

enum { MOST_FRAMES_SEARCHED = 2, HTTP_PORT = 80, HTTPS_PORT = 443 };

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

static bool uses_proxy(const struct member *member)
{
    struct cache_user user = cache_user_of(member);
    EACH (variable, user.variables)
        if (*variable->value &&
            text_has_word("https_proxy HTTPS_PROXY http_proxy HTTP_PROXY", variable->name))
            return true;
    return false;
}

struct request request_find(struct member *member, const python_stack *stack,
                            struct known_socket *socket, int64_t now)
{
    if (now < member->sources.next_naming)
        return (struct request){0};
    int64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    const char *text = stack ? url_search(member, stack, socket) : url_argument(member, socket);
    /* Behind a proxy, no URL has the socket's port. */
    if (!text && stack && socket && uses_proxy(member))
        text = url_search(member, stack, NULL);
    member->sources.next_naming = budget_spend(member->sources.next_naming, now, before);
    struct url url = {0};
    if (text)
        url_split(text, &url);
    if (socket)
        socket->named = true;
    if (socket && text)
        snprintf(socket->host, sizeof socket->host, "%s", url.request.host);
    return url.request;
}

/* A file is asked for as /OWNER/NAME/resolve/REVISION/FILE, and a model's description as
 * /api/models/OWNER/NAME. */
static const char *repository_folder(const char *path)
{
    const char *name = text_has(path, "/resolve/") ? text_between(path, "/", "/resolve/")
                                                   : text_between(path, "/api/", "?");
    text_list words = texts_split(name, "/");
    if (!words.count)
        return NULL;
    bool has_kind = text_has_word("models datasets", words.items[0]);
    size_t most = has_kind ? 3 : 2;
    words.count = words.count < most ? words.count : most;
    return text_format("%s%s", has_kind ? "" : "models--", texts_join(&words, "--"));
}

enum hub_copy hub_copy_find(const struct member *member, const char *path)
{
    struct cache_user user = cache_user_of(member);
    const char *cache = hub_cache_of(&user.variables, text_or(user.cwd, "/"));
    const char *repository = repository_folder(path);
    if (!cache || !repository)
        return COPY_UNKNOWN;
    const char *folder = path_join(folder_view_path(&user.view, cache), repository);
    if (!disk_glob(folder, "snapshots/*/*").count)
        return COPY_NONE;
    const char *file = text_between(text_between(path, "/resolve/", "?"), "/", "?");
    /* Transformers first asks about the model, and whether it is an adapter. Offline, it does
     * without. */
    if (!file || text_equal(file, "adapter_config.json"))
        file = disk_glob(folder, "snapshots/*/*.bin").count ? "*.bin" : "*.safetensors";
    /* The client also keeps a mark for each file that the repository is known to lack. */
    return disk_glob(folder, text_format("snapshots/*/%s", file)).count ||
                   disk_glob(folder, text_format(".no_exist/*/%s", file)).count
               ? COPY_OF_FILE
               : COPY_OF_OTHERS;
}
