import pytest

from harness.probe import PROGRAMS

FAULTS = r"""
#include <stdlib.h>
void touch(char *address) { *address = 1; }
void call(void (*function)(void)) { function(); }
void trap(void) { __asm__(".long 0x00000b0f"); } /* no instruction on either processor */
void give_up(void) { abort(); }
static void ruin(void **frame) { frame[0] = frame[1] = (void *)0x4040; abort(); }
void smash(void) { ruin(__builtin_frame_address(0)); }
"""


@pytest.fixture(scope="session")
def crasher(workshop):
    faults = workshop.library("lib/libfaults.so", FAULTS)
    source = (PROGRAMS / "crasher.c").read_text()
    return workshop.program("bin/crasher", source, needs=[faults], rpath=faults.parent)
