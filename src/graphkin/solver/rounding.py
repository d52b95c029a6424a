"""From the relaxation to a real mapping."""

import numpy as np

from graphkin.solver.jit import inner
from graphkin.solver.relaxation import Relaxation


@inner
def total_gain(state: Relaxation, chosen: np.ndarray, links: int) -> float:
    """What a mapping earns from its pairs and the first `links` links. `chosen` holds each node's pair, or -1."""
    total = 0.0
    for i in range(state.n):
        if chosen[i] >= 0:
            total += state.pairs[chosen[i]].gain
    for index in range(links):
        link = state.links[index]
        if chosen[state.pairs[link.p].row] == link.p and chosen[state.pairs[link.q].row] == link.q:
            total += link.gain
    return total


@inner
def grow(state: Relaxation, live_pairs: int, chosen: np.ndarray, queue: np.ndarray, seed: int, T) -> float:
    """Build a mapping breadth first from the node `seed`, just after `bound`, and return its gain.

    Each node takes the free partner that the relaxation likes best, counting its links to the pairs already chosen.
    That keeps the mapping in one piece where the relaxation mixes several equally good ones.
    """
    pairs, vertices, entries = state.pairs, state.vertices, state.entries
    for place in range(live_pairs):
        pairs[state.order[place]].support = 0.0
    for node in range(state.nodes):
        chosen[node] = -2  # not yet in the queue
    total, queued = 0.0, 0
    for turn in range(state.n):
        if turn == queued:
            while chosen[seed] != -2:
                seed = seed + 1 if seed + 1 < state.n else 0
            queue[queued], chosen[seed] = seed, -1
            queued += 1
        best, merit, index = -1, -np.inf, vertices[queue[turn]].first
        while index >= 0:
            pair = pairs[index]
            if chosen[pair.column] < 0:
                offer = T[4] * pair.support + entries[index].weight - state.lanes[pair.column].settled
                if offer > merit:
                    best, merit = index, offer
            index = entries[index].next
        if best < 0:
            continue
        pair = pairs[best]
        chosen[pair.row] = chosen[pair.column] = best
        total += pair.gain + pair.support
        for lane in range(pair.start, pair.middle):
            index = vertices[lane].first
            while index >= 0:
                link = state.links[(index - len(pairs)) >> 1]
                other = pairs[link.q if link.p == best else link.p]
                other.support += link.gain
                if chosen[other.row] == -2:
                    queue[queued], chosen[other.row] = other.row, -1
                    queued += 1
                index = entries[index].next
    return total
