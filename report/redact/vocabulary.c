#include "report/redact/vocabulary.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"
#include "report/knowledge/frameworks.h"
#include "tracer/gpu/catalog.h"

/* Each list has a space on both sides of every entry. */
static const char user_areas[] = " home homes user users u people scratch data work nobackup ";

static const char shared_folders[] = " / /bin /dev /dev/shm /etc /home /lib /opt /run /srv /tmp "
                                     "/usr /usr/lib /usr/local /var /var/lib /var/tmp ";

static const char words[] =
    /* The system */
    " aarch amd arm bin build cache dev etc glibc gnu include lib libc linux local mnt opt proc "
    "root run sbin share src srv sys tmp ubuntu usr var wsl x app test admin host localhost "
    /* Python and its packages */
    "anaconda conda cp cpython dist dynload env envs mamba miniconda miniforge packages pip pkgs "
    "py python site venv numpy onnx triton xla "
    /* CUDA */
    "compat compute cu cudatrace gpu jetson libdevice nvcc nvidia ptx ptxas rocm runtime sm stubs "
    "targets tegra tensorrt toolkit "
    /* The loader's errors */
    "block cannot class denied directory elf file found header invalid memory not object open "
    "shared short stack static such symbol tls too undefined version wrong ";

static const char open_folders[] =
    " /bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/include "
    "/usr/share /etc /proc /sys ";

const char vocabulary_of_work[] =
    /* Tools */
    "bash dash sh gcc cc1 cc1plus collect2 clang cicc cudafe fatbinary nvlink ninja make cmake "
    "torchrun accelerate deepspeed pytest ray jupyter ipykernel mpirun srun uv poetry pixi forge "
    "micromamba pypi pytorch vllm sglang "
    /* Files */
    "main init setup config model tokenizer adapter index lock pyproject requirements requirement "
    "nv ComputeCache huggingface hub transformers snapshots blobs shm nvidiactl uvm dxg kfd nvvm "
    "extras bc json "
    /* Settings and failures */
    "true false on off yes no none null default auto all lazy eager error exception warning failed "
    "available required needs the and for with from was has gpus cpu accelerator compiler nvml "
    "Tensor module function "
    "ArithmeticError AssertionError BaseException ConnectionError ConnectionRefusedError EOFError "
    "ExceptionGroup LookupError OSError RuntimeError SystemError SystemExit TimeoutError";

static const char script_extensions[] = " .py .sh .bash .ipynb .pl .rb .jl .sbatch .slurm ";

static const char source_extensions[] = " .c .cc .cpp .cxx .cu .cuh .h .hpp .rs .pyx .pxi .pxd ";

static const char data_extensions[] =
    " .so .o .pyc .pt .pth .bin .safetensors .ckpt .gguf .onnx .h5 .npy .npz .pkl .parquet .arrow "
    ".csv .tsv .json .jsonl .yaml .yml .toml .ini .cfg .txt .log .out .err .lock .zip .tar .gz "
    ".whl "
    ".jpg .png .wav .mp4 .ptx .cubin ";

static const char domains[] =
    " .com .org .net .edu .gov .mil .io .ai .co .cloud .cn .de .fr .uk .jp "
    ".ch .ca .ru .eu .internal .local .localdomain .lan .corp .example ";

/* Where a URL starts with one of these, no part of it is the user's. */
static const char *const public_urls[] = {
    "pytorch.org/",
    "download.pytorch.org/",
    "docs.pytorch.org/",
    "docs.nvidia.com/",
    "developer.nvidia.com/",
    "www.nvidia.com/",
    "pypi.nvidia.com/",
    "www.tensorflow.org/",
    "docs.jax.dev/",
    "jax.readthedocs.io/",
    "numpy.org/",
    "docs.python.org/",
    "docs.vllm.ai/",
    "wheels.vllm.ai/",
    "huggingface.co/docs/",
    "pypi.org/simple",
    "github.com/pytorch/",
    "conda.anaconda.org/conda-forge",
};

static bool list_has(const char *list, const char *word, size_t length)
{
    char *entry = text_format(" %.*s ", (int)length, word);
    bool found = text_has(list, entry);
    memory_free(entry);
    return found;
}

bool vocabulary_has_user_area(const char *word)
{
    return list_has(user_areas, word, strlen(word));
}

bool vocabulary_has_shared_folder(const char *path)
{
    return list_has(shared_folders, path, strlen(path));
}

bool vocabulary_has_word(const char *word)
{
    /* A short number is a version or a word size: "python3", "lib64", "cuda-12". */
    enum { LONGEST_SHORT = 2, LONGEST_VERSION = 3 };
    size_t length = strlen(word), stem = length;
    while (stem > 0 && length - stem < LONGEST_VERSION && isdigit((unsigned char)word[stem - 1]))
        stem--;
    stem -= stem > 0 && stem < length && word[stem - 1] == '-';
    return length <= LONGEST_SHORT || stem == 0 || list_has(words, word, stem) ||
           vocabulary_has_user_area(word) || frameworks_have_word(text_slice(word, stem)) ||
           catalog_find(text_format("lib%s.so", word));
}

bool vocabulary_has_open_folder(const char *path)
{
    return text_ends(path, "/site-packages") || text_ends(path, "/dist-packages") ||
           fnmatch("*/lib?(64)/python3.+([0-9])?(t)", path, FNM_EXTMATCH) == 0 ||
           (*path && list_has(open_folders, path, strlen(path)));
}

const char *vocabulary_subject(const char *text)
{
    static const char *const signs[] = {"nvcc", "cuda", "gpu", "nvidia", "nccl", "cudnn"};
    for (size_t i = 0; text && i < COUNT(signs); i++)
        if (strcasestr(text, signs[i]))
            return signs[i];
    return NULL;
}

static const char *ending_among(const char *list, const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && list_has(list, dot, strlen(dot)) ? dot : NULL;
}

const char *vocabulary_extension(const char *name)
{
    return text_or(
        ending_among(script_extensions, name),
        text_or(ending_among(source_extensions, name), ending_among(data_extensions, name)));
}

bool vocabulary_is_script(const char *name)
{
    return ending_among(script_extensions, name);
}

bool vocabulary_is_compiled_source(const char *name)
{
    return ending_among(source_extensions, name);
}

bool vocabulary_has_domain(const char *name)
{
    const char *domain = ending_among(domains, name);
    return domain && domain != name;
}

bool vocabulary_has_public_host(const char *host)
{
    for (size_t i = 0; i < COUNT(public_urls); i++)
        if (text_starts(public_urls[i], host) && public_urls[i][strlen(host)] == '/')
            return true;
    return false;
}

bool vocabulary_has_public_url(const char *url)
{
    for (size_t i = 0; i < COUNT(public_urls); i++)
        if (text_starts(url, public_urls[i]))
            return true;
    return false;
}
