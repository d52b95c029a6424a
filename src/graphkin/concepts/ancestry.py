"""Each node's ancestors, with the weight R(N, M) by which an ancestor M reaches the node N.

    R(N, M) = w(N) / |parents of N|                      if M is a parent of N
    R(N, M) = decay × mean over parents P of R(P, M)     otherwise

The rows of R are made from the top down, and a row is dropped once its last child is done. So a DAG whose whole matrix
is too large to keep, such as a long chain, costs only the memory of the rows that are asked for.
"""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, vstack

from graphkin.concepts.options import Estimation
from graphkin.concepts.rows import BLOCK_ENTRIES, KEPT_ENTRIES
from graphkin.concepts.taxonomy import Taxonomy
from graphkin.errors import InvalidGraphError

MAX_OPEN_ENTRIES = 50_000_000
"""Ancestors, summed over the rows that wait for a child at one time."""
_LEAST_WEIGHT = 1e-200
"""A far ancestor stays an ancestor where its weight would round to zero."""

Row = tuple[array, array]
"""Keys and weights. A key is an ancestor; under a depth limit, plus the node count for each step past the first."""


def top_down(taxonomy: Taxonomy) -> list[int]:
    """The nodes, each after its parents. A cycle is an error."""
    waiting = list(map(len, taxonomy.parents))
    children: list[list[int]] = [[] for _ in waiting]
    for node, parents in enumerate(taxonomy.parents):
        for parent in parents:
            children[parent].append(node)
    ready = [node for node, count in enumerate(waiting) if not count]
    order = []
    while ready:
        order.append(ready.pop())
        for child in children[order[-1]]:
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    if len(order) < len(waiting):
        cycle = [repr(taxonomy.nodes[node]) for node in _cycle(taxonomy.parents, waiting)]
        shown = cycle if len(cycle) <= 20 else [*cycle[:10], f"({len(cycle) - 20:,} more)", *cycle[-10:]]
        raise InvalidGraphError(f"the concepts form a cycle, from general to specific: {' -> '.join(shown)}")
    return order


def _cycle(parents: Sequence[Sequence[int]], waiting: list[int]) -> list[int]:
    """A node that still waits has a parent that does, so climbing through such nodes must come round."""
    path: dict[int, int] = {}
    node = next(node for node, count in enumerate(waiting) if count)
    while node not in path:
        path[node] = len(path)
        node = next(parent for parent in parents[node] if waiting[parent])
    return [node, *reversed(list(path)[path[node] :])]


class Ancestry:
    """The matrix R of one DAG, and what can be counted from it."""

    def __init__(
        self, parents: Sequence[Sequence[int]], order: list[int], sizes: np.ndarray, estimation: Estimation
    ) -> None:
        self._parents, self._order = parents, order
        self._decay = float(estimation.decay)
        self._depth = int(estimation.depth or 0)
        self._weights = [1] * len(order) if estimation.estimator == "nodes" else sizes.tolist()
        self.descendants = np.zeros(len(order), np.int64)
        """By node, the number of nodes below it."""
        self.inherited = np.zeros(len(order))
        """By node, the number of concepts in its ancestors, with repeats."""
        kept, entries = [], 0
        for nodes, block in self._blocks(order, range(len(order))):
            self.descendants += np.bincount(block.indices, minlength=len(order))
            self.inherited[nodes] = csr_array((np.ones(block.nnz), block.indices, block.indptr), block.shape) @ sizes
            entries += block.nnz
            kept.append(block)
            if entries > KEPT_ENTRIES:
                kept.clear()
        self._whole = vstack(kept, "csr")[np.argsort(order)] if kept else None

    def rows(self, nodes: np.ndarray) -> csr_array:
        """R[nodes, :]."""
        if self._whole is not None:
            return self._whole[nodes]
        wanted = set(nodes.tolist())
        needed, stack = set(wanted), list(wanted)
        while stack:
            further = [parent for parent in self._parents[stack.pop()] if parent not in needed]
            needed.update(further)
            stack += further
        done, blocks = zip(*self._blocks([node for node in self._order if node in needed], wanted), strict=True)
        position = np.empty(len(self._order), np.intp)
        position[np.concatenate(done)] = np.arange(len(wanted))
        return vstack(blocks, "csr")[position[nodes]]

    def levels(self) -> np.ndarray:
        """By node, the number of nodes on the longest path from a root to it."""
        levels = [0] * len(self._order)
        for node in self._order:
            levels[node] = 1 + max(map(levels.__getitem__, self._parents[node]), default=0)
        return np.array(levels, np.float64)

    def _blocks(self, order: list[int], wanted: Collection[int]) -> Iterator[tuple[list[int], csr_array]]:
        """The wanted rows, a bounded number of entries at a time."""
        nodes: list[int] = []
        ends, keys, weights = [0], array("q"), array("d")
        for node, row in self._sweep(order):
            if node in wanted:
                if len(keys) > BLOCK_ENTRIES:
                    yield nodes, self._matrix(ends, keys, weights)
                    nodes, ends, keys, weights = [], [0], array("q"), array("d")
                nodes.append(node)
                keys += row[0]
                weights += row[1]
                ends.append(len(keys))
        yield nodes, self._matrix(ends, keys, weights)

    def _matrix(self, ends: list[int], keys: array, weights: array) -> csr_array:
        count = len(self._order)
        ancestors = (np.asarray(keys) % count if self._depth else np.asarray(keys)).astype(np.int32)
        parts = np.maximum(weights, _LEAST_WEIGHT), ancestors, np.array(ends, np.int32)
        block = csr_array(parts, (len(ends) - 1, count))
        if self._depth:
            block.sum_duplicates()
        return block

    def _sweep(self, order: list[int]) -> Iterator[tuple[int, Row]]:
        """The row of each node of `order`, which holds all their ancestors too."""
        children_left = Counter(chain.from_iterable(map(self._parents.__getitem__, order)))
        rows: dict[int, Row] = {}
        open_entries = 0
        plain = self._decay == 1 and not self._depth
        for node in order:
            parents = self._parents[node]
            if plain and len(parents) == 1:  # the usual case, and only a copy
                above = rows[parents[0]]
                row = above[0][:], above[1][:]
                row[0].append(parents[0])
                row[1].append(self._weights[parents[0]])
            else:
                row = self._merged(parents, rows)
            for parent in parents:
                children_left[parent] -= 1
                if not children_left[parent]:
                    open_entries -= len(rows.pop(parent)[0])
            if node in children_left:
                rows[node] = row
                open_entries += len(row[0])
                if open_entries > MAX_OPEN_ENTRIES:
                    raise InvalidGraphError("the concepts have too many ancestors to hold in memory; set a depth limit")
            yield node, row

    def _merged(self, parents: Sequence[int], rows: dict[int, Row]) -> Row:
        count = len(self._order)
        step = count if self._depth else 0
        merged: dict[int, float] = {}
        for parent in parents:
            share = self._decay / len(parents)
            for key, weight in zip(*rows[parent], strict=True):
                merged[key + step] = merged.get(key + step, 0.0) + share * weight
        if self._depth:
            direct, limit = set(parents), self._depth * count
            merged = {key: weight for key, weight in merged.items() if key < limit and key % count not in direct}
        if parents:
            merged.update(dict.fromkeys(parents, sum(map(self._weights.__getitem__, parents)) / len(parents)))
        return array("q", merged), array("d", merged.values())
