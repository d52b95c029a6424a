"""How kernels are compiled and cached."""

from numba import njit

kernel = njit(cache=True, nogil=True)
inner = njit(_nrt=False)
