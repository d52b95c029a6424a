"""Where tables of all pairs end."""

MOST_BYTES = 150e6
"""The most memory that one call of the solver may need."""
MOST_PARALLEL = 256
"""The most edges between two nodes that are matched with as many others exactly, which takes cubic time."""


def solver_bytes(nodes_a: int, edges_a: int, nodes_b: int, edges_b: int) -> float:
    """About the memory that the solver needs for all pairs of nodes."""
    return 100.0 * nodes_a * nodes_b + 120.0 * (nodes_a * edges_b + nodes_b * edges_a) + 160.0 * edges_a * edges_b
