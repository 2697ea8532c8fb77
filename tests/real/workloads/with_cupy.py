"""With an architecture named and LTO IR asked for, CuPy never turns to the driver."""

from cupy._core import core
from cupy.cuda import compiler
from stopwatch import compiling

KERNEL = """
#include <cupy/carray.cuh>
#include <cupy/complex.cuh>
extern "C" __global__ void spiral(complex<double> *z) { *z = tanh(log(*z) * %d.0) + sqrt(*z); }
"""

compiler._get_arch_for_options_for_nvrtc = compiler._get_arch_for_options_for_nvrtc.__wrapped__
options = core.assemble_cupy_compiler_options(())
headers = {"use_bundled_headers": True, "use_toolkit_headers": True}
# Each takes about 0.1 s, and a cache is mentioned only where a second went into compiling.
for turns in range(30):
    with compiling():
        compiler._compile_with_cache_cuda(KERNEL % turns, options, "90", to_ltoir=True, **headers)
