/* Each layout that the reader knows, as text and as a summary of what it must find there. */
#include "tests/unit/unit.h"

#include <string.h>

#include "report/words/draft.h"
#include "report/words/reader.h"

#define HEADER "Traceback (most recent call last):\n"
#define FRAME "  File \"a.py\", line 3, in f\n    g()\n"
#define CAUSED "\nThe above exception was the direct cause of the following exception:\n\n"
#define DURING "\nDuring handling of the above exception, another exception occurred:\n\n"

/* "Type[message]@file:line#topic!", then "<" for a cause or "~" for a context. */
static void chain_describe(struct buffer *out, const struct statement *statement)
{
    buffer_format(out, "%s[%s]", text_or(statement->type, ""), statement->message);
    if (statement->frames.count) {
        const struct code_frame *frame = statement->frames.items + statement->frames.count - 1;
        buffer_format(out, "@%s:%d", frame->file, (int)frame->line);
    }
    if (statement->known)
        buffer_format(out, "#%s", statement->known->topic);
    buffer_add(out, statement->passing ? "?" : statement->last ? "!" : "");
    if (statement->inner) {
        buffer_add(out, statement->raised_from ? "<" : "~");
        chain_describe(out, statement->inner);
    }
}

static const char *describe(const char *text)
{
    struct buffer out = {0};
    statement_list statements = statements_read(text);
    EACH (each, statements) {
        buffer_add(&out, out.length ? " " : "");
        chain_describe(&out, *each);
    }
    return buffer_text(&out);
}

static const char *const samples[][2] = {
    {"step 1: error 0.25\nErrors: 0\nLoading: done\nKilled it\n", ""},
    {HEADER "\u00a0\u00a0File \"a.py\",\u00a0line 3, in f\nAError:\u00a0a\n", "AError[a]@a.py:3"},
    {"KeyError: 'x'\n", "KeyError['x']"},
    {HEADER FRAME "socket.gaierror: no name\n", "socket.gaierror[no name]@a.py:3"},
    {HEADER FRAME "KeyboardInterrupt\n", "KeyboardInterrupt[]@a.py:3"},
    {HEADER FRAME "f.<locals>.Oops: x\n", "f.<locals>.Oops[x]@a.py:3"},
    {HEADER FRAME, "[a traceback that breaks off before its exception]@a.py:3"},
    {HEADER "File \"a.py\", line 3, in f\nraise\nFile \"b.py\", line 4, in g\nx = 1\nOSError: y\n",
     "OSError[y]@b.py:4"},
    {HEADER FRAME "[...]\n" FRAME "OSError: y\n", "OSError[y]@a.py:3"},
    {HEADER FRAME "AError: a\n" CAUSED HEADER FRAME "BError: b\n" DURING HEADER FRAME "CError: c\n",
     "CError[c]@a.py:3~BError[b]@a.py:3<AError[a]@a.py:3"},
    {HEADER FRAME "AError: a\n" HEADER FRAME "BError: b\n", "AError[a]@a.py:3 BError[b]@a.py:3"},
    {HEADER FRAME "KeyError: Caught KeyError in worker 0.\nOriginal " HEADER
                  "  File \"w.py\", line 9, in loop\nKeyError: 7\n",
     "KeyError[Caught KeyError in worker 0.]@a.py:3<KeyError[7]@w.py:9"},
    {HEADER FRAME "RuntimeError: " HEADER "  File \"w.py\", line 9, in loop\nKeyError: 7\n",
     "RuntimeError[]@a.py:3<KeyError[7]@w.py:9"},
    {HEADER FRAME "mp.ProcessRaisedException: \n\n-- Process 1 terminated with the following "
                  "error:\n" HEADER "  File \"w.py\", line 9, in loop\nKeyError: 7\n",
     "mp.ProcessRaisedException[-- Process 1 terminated with the following error:]@a.py:3"
     "<KeyError[7]@w.py:9"},
    {HEADER FRAME "ray.exceptions.RayTaskError(KeyError): ray::f() (pid=5)\n"
                  "  File \"w.py\", line 9, in f\n    d[7]\nKeyError: 7\n",
     "ray.exceptions.RayTaskError[ray::f() (pid=5)]@a.py:3<KeyError[7]@w.py:9"},
    {HEADER FRAME "X.DistBackendError: unhandled system error\nncclSystemError: failed\n"
                  "Error while creating shared memory segment /dev/shm/n\n",
     "X.DistBackendError[unhandled system error\nncclSystemError: failed\n"
     "Error while creating shared memory segment /dev/shm/n]@a.py:3#shared-memory"},
    {HEADER FRAME "AError: a\nINFO 01-02 03:04:05 [x.py:1] on\nmore\n", "AError[a]@a.py:3"},
    {HEADER FRAME "AError: a\n```\nAny idea?\n", "AError[a]@a.py:3"},
    {"Exception ignored in: <f>\n" HEADER FRAME "AError: a\n", "AError[a]@a.py:3?"},
    {"x.py:2: UserWarning: \nNo CUDA GPUs are available\n\n  warn(\nstep 1\n",
     "UserWarning[No CUDA GPUs are available]@x.py:2#no-device?"},

    {"[rank0]: " HEADER "[rank1]: " HEADER "[rank1]:   File \"b.py\", line 1, in g\n"
     "[rank0]:   File \"a.py\", line 3, in f\n[rank1]: BError: b\n[rank0]: AError: a\n",
     "BError[b]@b.py:1 AError[a]@a.py:3"},
    {HEADER HEADER FRAME FRAME "AErrorAError: : a\n", "AError[a]@a.py:3"},
    {"app 12 says " HEADER "app 13 says   File \"a.py\", line 3, in f\napp 13 says     g()\n"
     "app 14 says AError: a\n",
     "AError[a]@a.py:3"},
    {" 50%|##   | 1/2 [00:01<00:01,  1.0it/s]\r100%|#####| 2/2 [00:02<00:00]" HEADER FRAME
     "AError: a\r\n",
     "AError[a]@a.py:3"},
    {"(f pid=7) AError: a [repeated 3x across cluster] (Ray says more)\n", "AError[a]"},
    {"[/x/a.py](https://localhost:8080/#) in f(a)\n", ""},
    {"AError    Traceback (most recent call last)\n[/x/a.py](https://localhost:8080/#) in f(a)\n"
     "-> 12     g()\n\nAError: a\n",
     "AError[a]@/x/a.py:12"},

    {"F0102 03:04:05.678 9 a.cc:1] Check failed: x\n", "[Check failed: x]!"},
    {"2024-01-02 03:04:05.678: F tensorflow/a.cc:1] no\n", "[no]!"},
    {"E0000 00:00:1700000000.1 9 a.cc:1] Unable to register cuDNN factory: CUDA out of memory\n",
     "[Unable to register cuDNN factory: CUDA out of memory]#noise"},
    {"W0102 03:04:05.678 9 a.cc:1] CUDA out of memory\n", "[CUDA out of memory]#gpu-memory?"},
    {"terminate called after throwing an instance of 'c10::Error'\n  what():  x\nframe #0: f\n",
     "c10::Error[x]!"},
    {"thread 'main' panicked at 'oh', r.rs:1:2\nnote: run with `RUST_BACKTRACE=1`\n",
     "panic[oh]@r.rs:1"},
    {"nvcc fatal   : Don't know\n", "[nvcc fatal   : Don't know]"},
    {"k.cu(7): error: no\n", "[k.cu(7): error: no]@k.cu:7"},
    {"srun: error: n1: task 3: Bus error (core dumped)\n",
     "SIGBUS[srun: error: n1: task 3: Bus error (core dumped)]!"},
    {"run.sh: line 4: 77 Killed     python a.py\n",
     "SIGKILL[run.sh: line 4: 77 Killed     python a.py]!"},
    {"[1]    77 segmentation fault (core dumped)  python\n",
     "SIGSEGV[[1]    77 segmentation fault (core dumped)  python]!"},
};

static void test_each_layout_is_read(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(samples); i++)
        assert_text(describe(samples[i][0]), samples[i][1]);
}

static void test_prefixes_change_nothing(void **state)
{
    (void)state;
    static const char *const prefixes[] = {
        "[rank12]: ",
        "[default0]:[rank0]: ",
        "[1,3]<stderr>:",
        " 3: ",
        "(EngineCore_DP0 pid=9) ERROR 01-02 03:04:05 [core.py:7] ",
        "\x1b[36m(Actor pid=9, ip=192.0.2.1)\x1b[0m ",
        "web-1  | ",
        "2026-01-02T03:04:05.678901234Z ",
        "2026-01-02T03:04:05.6+01:00 stderr F ",
        "Jan  2 03:04:05 box python[9]: ",
        "#7 12.34 ",
        "2026-01-02 03:04:05 | ERROR | stderr | ",
        "build\tRun tests\t2026-01-02T03:04:05.6Z ",
        "node-1: ",
        "> > ",
        "      ",
    };
    const char *text = HEADER FRAME "AError: a\n" CAUSED HEADER FRAME "BError: b\nmore";
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        const char *dressed = text_replace(text, "\n", text_format("\n%s", prefixes[i]));
        assert_text(describe(text_format("%s%s", prefixes[i], dressed)),
                    "BError[b\nmore]@a.py:3<AError[a]@a.py:3");
    }
}

static void test_a_launchers_report_names_who_died(void **state)
{
    (void)state;
    statement_list found = statements_read(
        "\nE0102 03:04:05.6 9 api.py:8] failed (exitcode: -11) local_rank: 2 (pid: 77) of x\n");
    assert_int_equal(found.count, 1);
    const struct statement *report = found.items[0];
    assert_true(report->of_another && report->signal == 11 && report->line == 2);
    assert_true(report->other_rank == 2 && report->other_pid == 77);
}

static const char *repeated(const char *text, size_t times)
{
    struct buffer all = {0};
    while (times--)
        buffer_add(&all, text);
    return buffer_text(&all);
}

static void test_limits_keep_both_ends(void **state)
{
    (void)state;
    const struct statement *outer =
        statements_read(
            text_format(HEADER FRAME
                        "FirstError\n%s" CAUSED HEADER "  File \"top.py\", line 1, in f\n%s"
                        "  File \"end.py\", line 1, in f\nLastError: %s\n%sCUDA out of memory\n",
                        repeated(CAUSED HEADER FRAME "AError\n", 100), repeated(FRAME, 1000),
                        repeated("x", 9000),
                        repeated(text_format("%s\n", repeated("y", 100)), 150)))
            .items[0];
    assert_int_equal(outer->frames.count, MOST_FRAMES);
    assert_text(outer->frames.items[0].file, "top.py");
    assert_text(outer->frames.items[MOST_FRAMES - 1].file, "end.py");
    assert_true(strlen(outer->message) <= 2 * LONGEST_MESSAGE);
    assert_text(outer->known_text, "CUDA out of memory");
    size_t count = 1;
    for (; outer->inner; outer = outer->inner)
        count++;
    assert_int_equal(count, MOST_CHAINED);
    assert_text(outer->type, "FirstError");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_layout_is_read),
        cmocka_unit_test(test_prefixes_change_nothing),
        cmocka_unit_test(test_a_launchers_report_names_who_died),
        cmocka_unit_test(test_limits_keep_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
