"""Unit-cost edit distance of simple undirected graphs by the FORI integer program, solved with HiGHS."""

import time
from collections import defaultdict

import highspy
import numpy as np

from graphkin import Graph


def edit_distance(a: Graph, b: Graph, time_limit: float) -> tuple[int | None, float]:
    """The distance, or None if it is not proven in time, and the seconds that HiGHS took on the finished program.

    There is a binary for each pair of nodes, and one for each edge of A with each direction of each edge of B. At
    either end of an edge of either graph, its binaries sum to at most that of the node pair there.
    """
    node_pairs = [(i, k) for i in a.nodes for k in b.nodes]
    column = {(i.id, k.id): place for place, (i, k) in enumerate(node_pairs)}
    gains = [1 + (i.label == k.label) for i, k in node_pairs]
    at_node, at_end = defaultdict(list), defaultdict(list)
    for (i, k), place in column.items():
        at_node["a", i].append(place)
        at_node["b", k].append(place)
    for e, own in enumerate(a.edges):
        for f, other in enumerate(b.edges):
            for ends in ((other.source, other.target), (other.target, other.source)):
                for pair in zip((own.source, own.target), ends, strict=True):
                    at_end["a", e, pair].append(len(gains))
                    at_end["b", f, pair].append(len(gains))
                gains.append(1 + (own.label == other.label))

    highs = highspy.Highs()
    for option, value in {"output_flag": False, "mip_rel_gap": 0.0, "threads": 1, "time_limit": time_limit}.items():
        highs.setOptionValue(option, value)
    everything = np.arange(len(gains), dtype=np.int32)
    highs.addVars(len(gains), np.zeros(len(gains)), np.ones(len(gains)))
    highs.changeColsCost(len(gains), everything, -np.array(gains, float))
    highs.changeColsIntegrality(len(gains), everything, np.ones(len(gains), np.uint8))
    for places in at_node.values():
        highs.addRow(-np.inf, 1, len(places), places, [1] * len(places))
    for (*_, pair), places in at_end.items():
        highs.addRow(-np.inf, 0, len(places) + 1, [*places, column[pair]], [1] * len(places) + [-1])
    started = time.process_time()
    highs.run()
    seconds = time.process_time() - started
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None, seconds
    return len(a.nodes) + len(a.edges) + len(b.nodes) + len(b.edges) + round(highs.getObjectiveValue()), seconds
