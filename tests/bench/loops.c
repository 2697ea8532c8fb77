/* loops WORK COUNT [PATH...]: does one kind of work COUNT times, and prints the CPU time of one
 * turn in nanoseconds. */
#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double cpu_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *checked(void *result)
{
    if (!result) {
        fprintf(stderr, "loops: %s\n", dlerror());
        exit(1);
    }
    return result;
}

static double reload(long count, char **paths)
{
    double start = cpu_time();
    for (long i = 0; i < count; i++)
        dlclose(checked(dlopen(paths[0], RTLD_NOW)));
    return cpu_time() - start;
}

static double look_up(long count, char **paths)
{
    void *library = checked(dlopen(paths[0], RTLD_NOW));
    double start = cpu_time();
    for (long i = 0; i < count; i++)
        checked(dlsym(library, "whoami"));
    return cpu_time() - start;
}

static double pile_up(long count, char **paths)
{
    (void)count;
    double start = cpu_time();
    while (*paths)
        checked(dlopen(*paths++, RTLD_NOW));
    return cpu_time() - start;
}

#define DRIVER(name) ((__typeof__(name) *)checked(dlsym(driver, #name)))

static double launch(long count, char **paths)
{
    void *driver = checked(dlopen("libcuda.so.1", RTLD_NOW));
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    __typeof__(cuLaunchKernel) *launch_kernel = DRIVER(cuLaunchKernel);
    if (DRIVER(cuInit)(0) || DRIVER(cuCtxCreate_v2)(&context, 0, 0) ||
        DRIVER(cuModuleLoad)(&module, paths[0]) ||
        DRIVER(cuModuleGetFunction)(&kernel, module, "kernel0") ||
        launch_kernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL))
        exit(1);
    double start = cpu_time();
    for (long i = 0; i < count; i++)
        launch_kernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    return cpu_time() - start;
}

/* The look-up that the second path names, as a library repeats it before each launch. */
static double find_kernel(long count, char **paths)
{
    void *driver = checked(dlopen("libcuda.so.1", RTLD_NOW));
    CUcontext context;
    CUlibrary library;
    CUkernel kernel;
    CUfunction function;
    __typeof__(cuLibraryGetKernel) *by_name = DRIVER(cuLibraryGetKernel);
    __typeof__(cuKernelGetFunction) *by_handle = DRIVER(cuKernelGetFunction);
    if (DRIVER(cuInit)(0) || DRIVER(cuCtxCreate_v2)(&context, 0, 0) ||
        DRIVER(cuLibraryLoadFromFile)(&library, paths[0], NULL, NULL, 0, NULL, NULL, 0) ||
        by_name(&kernel, library, "kernel0") || by_handle(&function, kernel))
        exit(1);
    int named = paths[1] && strcmp(paths[1], "cuLibraryGetKernel") == 0;
    double start = cpu_time();
    for (long i = 0; i < count; i++)
        named ? by_name(&kernel, library, "kernel0") : by_handle(&function, kernel);
    return cpu_time() - start;
}

static double call_launcher(long count, char **paths)
{
    int (*launcher)(void) = checked(dlsym(checked(dlopen(paths[0], RTLD_NOW)), "launch"));
    if (launcher())
        exit(1);
    double start = cpu_time();
    for (long i = 0; i < count; i++)
        launcher();
    return cpu_time() - start;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(long count, char **paths);
    } works[] = {{"reload", reload},           {"look-up", look_up},
                 {"pile-up", pile_up},         {"launch", launch},
                 {"find-kernel", find_kernel}, {"call-launcher", call_launcher}};

    for (size_t i = 0; argc > 3 && i < sizeof works / sizeof *works; i++) {
        if (strcmp(argv[1], works[i].name) == 0) {
            long count = strtol(argv[2], NULL, 10);
            printf("%f\n", works[i].run(count, argv + 3) / (double)count);
            return 0;
        }
    }
    return 2;
}
