#include "report/knowledge/system_libraries.h"

#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"

/* clang-format off */
/* The first match holds. Packages are Debian's, Fedora's, openSUSE's and Arch's. */
static const struct system_library libraries[] = {
    {"FFmpeg", "libavutil.so* libavcodec.so* libavformat.so* libavfilter.so* libavdevice.so* "
               "libswscale.so* libswresample.so*",
     "ffmpeg", {"ffmpeg", "ffmpeg-free", "ffmpeg", "ffmpeg"}, "ffmpeg"},
    {"OpenGL", "libGL.so* libGLX.so*", "glx",
     {"libgl1", "libglvnd-glx", "libglvnd", "libglvnd"}, "libgl"},
    {"OpenGL", "libOpenGL.so*", "",
     {"libopengl0", "libglvnd-opengl", "libglvnd", "libglvnd"}, "libopengl"},
    {"OpenGL's EGL", "libEGL.so*", "egl",
     {"libegl1", "libglvnd-egl", "libglvnd", "libglvnd"}, "libegl"},
    {"OpenGL ES", "libGLESv2.so*", "gles",
     {"libgles2", "libglvnd-gles", "libglvnd", "libglvnd"}, "libgles"},
    {"OpenGL's GLU", "libGLU.so*", "", {"libglu1-mesa", "mesa-libGLU", "libGLU1", "glu"},
     "libglu"},
    {"Vulkan", "libvulkan.so*", "vulkan",
     {"libvulkan1", "vulkan-loader", "libvulkan1", "vulkan-icd-loader"}, "libvulkan-loader"},
    {"GLib", "libglib-2.0.so* libgthread-2.0.so* libgobject-2.0.so*", "",
     {"libglib2.0-0", "glib2", "libgthread-2_0-0", "glib2"}, "libglib"},
    {"X11", "libX11.so* libXext.so* libXrender.so* libSM.so* libICE.so* libxcb.so*", "xcb",
     {"libx11-6 libxext6 libxrender1 libsm6", "libX11 libXext libXrender libSM",
      "libX11-6 libXext6 libXrender1 libSM6", "libx11 libxext libxrender libsm"},
     "xorg-libx11 xorg-libxext xorg-libxrender xorg-libsm"},
    {"OpenMP", "libgomp.so*", "omp", {"libgomp1", "libgomp", "libgomp1", "gcc-libs"},
     "libgomp"},
    {"LLVM's OpenMP", "libomp.so*", "omp", {"libomp-dev", "libomp", "libomp-devel", "openmp"},
     "llvm-openmp"},
    {"oneTBB", "libtbb.so.12", "tbb", {"libtbb12", "tbb", "libtbb12", "onetbb"}, "tbb"},
    /* Fedora and openSUSE keep MPI off the loader's path, behind a module. */
    {"MPI (Open MPI)", "libmpi.so libmpi.so.40 libmpi_cxx.so.40", "mpi",
     {"libopenmpi-dev", NULL, NULL, "openmpi"}, "openmpi"},
    {"MPI (MPICH)", "libmpich.so.12", "mpi", {"mpich"}, NULL},
    {"MPI (MPICH)", "libmpi.so.12 libmpicxx.so.12", "mpi", {NULL}, "mpich"},
    {"InfiniBand's verbs library", "libibverbs.so*", "verbs rdma",
     {"libibverbs1 ibverbs-providers", "libibverbs", "libibverbs1", "rdma-core"},
     "rdma-core"},
    {"InfiniBand's mlx5 library", "libmlx5.so* libefa.so*", "mlx efa",
     {"ibverbs-providers", "libibverbs", "libmlx5-1", "rdma-core"}, "rdma-core"},
    {"InfiniBand's RDMA library", "librdmacm.so*", "rdma",
     {"librdmacm1", "librdmacm", "librdmacm1", "rdma-core"}, "rdma-core"},
    {"libnuma", "libnuma.so.1", "numa", {"libnuma1", "numactl-libs", "libnuma1", "numactl"},
     "libnuma"},
    {"libsndfile", "libsndfile.so.1", "sndfile",
     {"libsndfile1", "libsndfile", "libsndfile1", "libsndfile"}, "libsndfile"},
    {"SoX", "libsox.so*", "sox", {"libsox-dev", "sox-devel", "sox-devel", "sox"}, "sox"},
    {"libheif", "libheif.so.1", "heic heif", {"libheif1", "libheif", "libheif1", "libheif"},
     "libheif"},
    {"OpenBLAS", "libopenblas.so.0", "openblas",
     {"libopenblas0", "openblas-serial", "libopenblas_pthreads0", "openblas"}, "libopenblas"},
    {"the Fortran runtime", "libgfortran.so.5", "",
     {"libgfortran5", "libgfortran", "libgfortran5", "gcc-libs"}, "libgfortran5"},
};

static const struct {
    const char *ids, *prepare, *install;
} distributions[DISTRIBUTION_COUNT] = {
    [DISTRIBUTION_DEBIAN] = {"debian ubuntu", "apt-get update", "apt-get install -y"},
    [DISTRIBUTION_FEDORA] = {"fedora rhel centos amzn", NULL, "dnf install -y"},
    [DISTRIBUTION_SUSE] = {"suse opensuse sles", NULL, "zypper --non-interactive install"},
    [DISTRIBUTION_ARCH] = {"arch", NULL, "pacman -S --needed --noconfirm"},
};
/* FFmpeg raises the soname of each library once with each of its own major releases. */
static const struct {
    const char *name;
    int ahead_by;
} numbered[] = {{"libavutil.so.", 52}, {"libavcodec.so.", 54}, {"libavformat.so.", 54}};
/* clang-format on */

const struct system_library *system_library_find(const char *name)
{
    for (size_t i = 0; name && i < COUNT(libraries); i++)
        if (text_matches_any(libraries[i].names, path_base(name)))
            return &libraries[i];
    return NULL;
}

int system_library_release(const char *name)
{
    for (size_t i = 0; i < COUNT(numbered); i++)
        if (text_starts(name, numbered[i].name)) {
            int release = version_part(name + strlen(numbered[i].name), 0) - numbered[i].ahead_by;
            return release > 0 ? release : 0;
        }
    return 0;
}

enum distribution distribution_find(const text_list *ids)
{
    EACH (id, *ids)
        for (size_t i = 0; i < COUNT(distributions); i++)
            if (text_has_word(distributions[i].ids, *id))
                return (enum distribution)i;
    return DISTRIBUTION_COUNT;
}

text_list distribution_install_commands(enum distribution distribution, const char *packages)
{
    text_list commands = {0};
    texts_add_once(&commands, distributions[distribution].prepare);
    texts_add(&commands, text_format("%s %s", distributions[distribution].install, packages));
    return commands;
}
