# SPDX-License-Identifier: GPL-2.0-or-later
"""Python calls C calls Python, from two lines that differ in nothing else."""
import ctypes
import os


def compare(left, right):
    call()
    return 0


def sort():
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(compare)
    libc.qsort((ctypes.c_int * 2)(), 2, 4, callback)


def main():
    sort()
    sort()


libc = ctypes.CDLL(None)
# The interpreter specialises its instructions first, which changes the native frames.
for call in [os.getpid] * 100 + [os.getppid]:
    main()
