"""Collections of graphs: exact search, similar pairs, clusters and repeated parts, in memory or in one SQLite file.

A `shelf` holds the graphs and a `pack` holds them as arrays. `screening` bounds a query's score against each, and
`search` solves the few that the bounds leave open; `sweep` and `parts` turn that on the library itself. `store`,
`records` and `indexing` keep it in a file, and `executors` spreads `jobs` over threads or machines.

Importing this package loads neither NumPy nor the solver.
"""

from graphkin.library.executors import dask_executor
from graphkin.library.library import Library
from graphkin.library.results import (
    Cluster,
    Clusters,
    Entry,
    Hit,
    Hits,
    IndexReport,
    Matrix,
    Pair,
    Pairs,
    Part,
    Parts,
    Place,
)
from graphkin.library.store import is_library

__all__ = [
    "Cluster",
    "Clusters",
    "Entry",
    "Hit",
    "Hits",
    "IndexReport",
    "Library",
    "Matrix",
    "Pair",
    "Pairs",
    "Part",
    "Parts",
    "Place",
    "dask_executor",
    "is_library",
]
