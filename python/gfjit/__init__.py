"""Finite-field arithmetic on NumPy-like arrays, planned and compiled for the host.

>>> import gfjit
>>> F = gfjit.GF(2**8, irreducible_poly="x^8 + x^4 + x^3 + x + 1")
>>> F([1, 2, 0x53]) ** -1
GF([  1, 141, 202], order=2^8)
"""

from . import _core
from ._array import Element, FieldArray
from ._field import Field
from ._frontier import Frontier, Tradeoff
from ._gf import GF
from ._kernel import Kernel
from ._multiset import MultisetHash
from ._plan import Plan

__all__ = [
    "GF",
    "Element",
    "Field",
    "FieldArray",
    "Frontier",
    "Kernel",
    "MultisetHash",
    "Plan",
    "Tradeoff",
]
__version__: str = _core.version
