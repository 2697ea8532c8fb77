#include "report/knowledge/failures/crash_owners.h"

#include "report/base/list.h"
#include "report/base/text.h"

#define IN_WINDOWS                                                                                 \
    "Update the graphics driver in Windows, run wsl --update there, and update Mesa here. "        \
    "Nothing "                                                                                     \
    "that pip or conda installs replaces this file."

/* WSL mounts Windows' own driver files below /usr/lib/wsl. */
static const struct crash_owner owners[] = {
    {"*libnvwgf2umx.so*", "NVIDIA's Windows driver for Direct3D, with which WSL draws windows",
     IN_WINDOWS, true},
    {"*amdxc64.so* *libigd12umd64.so*", "the Windows graphics driver, with which WSL draws windows",
     IN_WINDOWS, true},
    {"*libd3d12*.so* *libdxcore.so* *d3d12_dri.so", "WSL's Direct3D, with which it draws windows",
     IN_WINDOWS, true},
    {"/usr/lib/wsl/*", "the Windows GPU driver, which WSL mounts", IN_WINDOWS, false},
    {"*libnvidia-*gl*.so* *libGLX_nvidia.so* *libEGL_nvidia.so*", "NVIDIA's OpenGL driver",
     "Update the NVIDIA driver, and restart the machine.", false},
    {"*/libcuda.so* */libnvidia-*.so*", "NVIDIA's driver",
     "The driver also crashes on a bad pointer or handle from its caller. If the job ran before, "
     "restart the machine; otherwise update the driver, and the package that called it.",
     false},
    {"*_dri.so *libgallium*.so*", "Mesa's OpenGL driver", "Update Mesa.", true},
};

const struct crash_owner *crash_owner_find(const char *path)
{
    for (size_t i = 0; i < COUNT(owners); i++)
        if (text_matches_any(owners[i].patterns, path))
            return &owners[i];
    return NULL;
}
