"""The parts that differ by processor and glibc: argument passing, rebinding and unwinding.
These tests need no CUDA, so tests/portable runs them too."""

import pytest

from harness.gpu_calls import calls

COMPILER = r"""
#include <stdio.h>
struct pair { long first, second; };
struct pair __cuda_CallJitEntryPoint(long a, long b, long c, long d, long e, long f, long g, long h,
                                     long i, long j, long k, double x, float y)
{
    printf("%ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %g %g ",
           a, b, c, d, e, f, g, h, i, j, k, x, y);
    return (struct pair){12, 13};
}
"""
DRIVER = r"""
#include <dlfcn.h>
#include <stdio.h>
struct pair { long first, second; };
void private_load(void)
{
    void *compiler = dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_NOW);
    struct pair (*entry)(long, long, long, long, long, long, long, long, long, long, long, double,
                         float) = dlsym(compiler, "__cuda_CallJitEntryPoint");
    struct pair pair = entry(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0.5, 0.25);
    printf("%ld %ld\n", pair.first, pair.second);
}
int cuLaunchKernel(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,
                   long k)
{
    printf("%ld\n", a + b * 2 + c * 3 + d * 4 + e * 5 + f * 6 + g * 7 +
                        h * 8 + i * 9 + j * 10 + k * 11);
    return 0;
}
"""
USER = r"""
void private_load(void);
int cuLaunchKernel(long, long, long, long, long, long, long, long, long, long, long);
int work(void)
{
    private_load();
    for (long kernel = 0; kernel < 4; kernel++)
        cuLaunchKernel(1000 + kernel % 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    return 0;
}
"""
HOST = r"""
#include <dlfcn.h>
int main(int argc, char **argv)
{
    return ((int (*)(void))dlsym(dlopen(argv[1], RTLD_LAZY), "work"))();
}
"""
LAUNCHES = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int (*call)(long, long) = dlsym(dlopen(argv[1], RTLD_NOW), argv[2]);
    long sum = 0;
    for (long turn = 0; turn < 3; turn++)
        for (long kernel = 1; kernel <= 2000; kernel++) {
            long arguments[] = {turn, turn};
            arguments[POSITION] = kernel * kernel * 4096;
            sum += call(arguments[0], arguments[1]);
        }
    printf("%ld\n", sum);
}
"""


@pytest.mark.parametrize(
    ("library", "function", "position", "timed"),
    [
        ("libcuda.so.1", "cuLaunchKernel", 0, 2000),
        ("libcuda.so.1", "cuLaunchKernelEx", 1, 2000),
        ("libcuda.so.1", "cuFuncLoad", 0, 2000),
        ("libcuda.so.1", "cuLinkComplete", 0, 6000),
        ("libcudart.so.12", "cudaFree", 0, 1),
    ],
)
def test_only_first_calls_are_timed_even_where_handles_share_a_place(
    lab, library, function, position, timed
):
    provider = lab.library(library, f"int {function}(void) {{ return 0; }}")
    program = lab.program("launches", LAUNCHES, flags=[f"-DPOSITION={position}"])
    result = lab.preloaded([program, provider, function])
    assert result.stdout == "0\n"
    assert sum(call.count for call in calls(result.trace)) == timed


@pytest.mark.parametrize("binding", ["-Wl,-z,lazy", "-Wl,-z,now,-z,relro", "-fno-plt"])
def test_arguments_arrive_and_the_stack_names_the_caller(lab, binding):
    lab.library("libnvidia-ptxjitcompiler.so.1", COMPILER)
    user = lab.library(
        "libuser.so", USER, needs=[lab.library("libcuda.so.1", DRIVER)], flags=[binding]
    )
    result = lab.preloaded([lab.program("host", HOST), user], {"LD_LIBRARY_PATH": lab.root})
    assert result.stdout == "1 2 3 4 5 6 7 8 9 10 11 0.5 0.25 12 13\n" + "1505\n1506\n" * 2
    functions = ["__cuda_CallJitEntryPoint", "cuLaunchKernel", "cuLaunchKernel"]
    seen = [(call.fn, call.owner, call.count) for call in calls(result.trace)]
    assert seen == [(function, str(user), 1) for function in functions]
