"""Similarity measures: two graphs and some options in, a Match out.

A comparison takes three steps. A hierarchy mode turns each graph into a flat *view* whose nodes and edges are
numbered by *class* of equal content (`view`, `hierarchy`). Two lists of classes give tables of similarities
(`similarity`) and then of gains. The measure hands those to a solver and turns the gain it finds into a score
(`measure`, `one_to_one`, `correspondence`).

Importing this package loads neither NumPy nor the solver.
"""

from graphkin.measures.comparison import compare
from graphkin.measures.flattening import flatten
from graphkin.measures.match import Match
from graphkin.measures.options import Options

__all__ = ["Match", "Options", "compare", "flatten"]
