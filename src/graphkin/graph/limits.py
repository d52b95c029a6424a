"""The largest graph that is read. Each limit is far above what real machines reach."""

from graphkin.errors import InvalidGraphError

MAX_DEPTH = 200
"""Levels of nodes inside nodes."""
MAX_NESTING = 2 * MAX_DEPTH + 20
"""Levels of values in JSON or YAML, where a level of nodes takes two."""
MAX_NODES = 500_000
MAX_EDGES = 2_000_000


def check_size(nodes: int = 0, edges: int = 0, depth: int = 0) -> None:
    """Refuse a graph that has grown past a limit."""
    if depth > MAX_DEPTH:
        raise InvalidGraphError(f"nodes are nested deeper than the limit of {MAX_DEPTH} levels")
    if nodes > MAX_NODES:
        raise InvalidGraphError(f"the graph has more than the limit of {MAX_NODES:,} nodes")
    if edges > MAX_EDGES:
        raise InvalidGraphError(f"the graph has more than the limit of {MAX_EDGES:,} edges")
