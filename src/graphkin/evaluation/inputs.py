"""The machines and measures of an evaluation."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from graphkin.errors import OptionError
from graphkin.graph import Graph
from graphkin.library import Library
from graphkin.measures.comparison import measure_for
from graphkin.measures.measure import Measure
from graphkin.measures.options import Options


def machines_of(source: Any, max_nodes: int | None) -> list[Graph]:
    """The graphs of a Library, or of anything that one can be made from, without those that are too large."""
    graphs = source if isinstance(source, Library) else Library(source)
    return [graph for graph in graphs if max_nodes is None or len(graph.nodes) <= max_nodes]


def named_measures(names: str | Iterable[str], options: Mapping[str, Any]) -> dict[str, Measure]:
    """Each named measure under the same options. All are symmetric, so a pair of machines needs one comparison."""
    if "measure" in options:
        raise OptionError("an evaluation takes measures=[...], not measure")
    measures = {
        name: measure_for(Options.from_keywords({**options, "measure": name}))
        for name in ([names] if isinstance(names, str) else names)
    }
    if not measures:
        raise OptionError("name at least one measure to evaluate")
    if options.get("pins") or not all(measure.symmetric for measure in measures.values()):
        raise OptionError("an evaluation needs symmetric measures: no contains, pins, or unequal edit costs")
    return measures


def real_path(graph: Graph) -> str | None:
    """The graph's file, spelled the same however it was reached."""
    return graph.path and os.path.realpath(graph.path)
