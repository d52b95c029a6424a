"""What each concept inherits from the nodes above it, as sparse rows that the measures compare."""

from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from graphkin.concepts.ancestry import Ancestry
from graphkin.concepts.options import Estimation
from graphkin.concepts.rows import Rows
from graphkin.concepts.taxonomy import Taxonomy

SAME_NODE = 0.5
"""Pr(a ⇝ b) for two concepts of one node."""


class Tables:
    def __init__(self, taxonomy: Taxonomy, order: list[int], estimation: Estimation) -> None:
        self.taxonomy = taxonomy
        self.count, self.node_count = len(taxonomy.ids), len(taxonomy.nodes)
        ends = np.cumsum([0, *map(len, taxonomy.senses)], dtype=np.int32)
        nodes = np.fromiter(chain.from_iterable(taxonomy.senses), np.int32, ends[-1])
        # Zipf's law: the k-th commonest sense of a word is meant about 1/k as often as the first.
        weights = np.ones(len(nodes)) if taxonomy.ranks is None else 1 / np.array(taxonomy.ranks)
        self.senses = csr_array((weights, nodes, ends), (self.count, self.node_count))
        """[concept, node]: how often that sense is meant, against the commonest."""
        self.members = _filled(self.senses).T.tocsr()
        """[node, concept]: 1 where the node holds the concept."""
        self.sizes = np.diff(self.members.indptr)
        self.ancestry = Ancestry(taxonomy.parents, order, self.sizes, estimation)
        self.entries = _filled(self.senses) @ (self.ancestry.inherited + self.sizes)
        """By concept, a bound on the entries in its row of any table."""
        self._estimator = estimation.estimator
        self.leads = Rows(self._leads, self.entries)
        """[b, a]: Pr(a ⇝ b)."""
        self.profiles = Rows(self._profiles, self.entries)
        """[concept, node]: vectors of length 1."""
        self.subsumers = Rows(self._subsumers, self.entries)
        """[b, a]: 1 if a is b or above it, or else 1/2 if they share a node."""
        self.shallowest = Rows(self._shallowest, self.entries)
        """[concept, node]: the least level of the concept's senses at or below the node."""

    @cached_property
    def levels(self) -> np.ndarray:
        return self.ancestry.levels()

    @cached_property
    def information(self) -> np.ndarray:
        """By concept, log(n / n_a), where n_a counts the concepts that it leads to, itself included."""
        reached = sum(np.bincount(block.indices, minlength=self.count) for block in self.leads.blocks())
        return np.log(self.count / reached)

    def senses_of(self, concepts: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """The weights [concept, sense], and the node of each sense."""
        held = self.senses[concepts]
        senses = np.arange(held.nnz, dtype=np.int32)
        return csr_array((held.data, senses, held.indptr), (len(concepts), held.nnz)), held.indices

    def lineages(self, nodes: np.ndarray) -> csr_array:
        """[node, other]: 1 where the other is that node or an ancestor of it."""
        return _filled(self.ancestry.rows(nodes)) + _one_hot(nodes, self.node_count)

    def reach(self, nodes: np.ndarray) -> csr_array:
        """[N, M]: R(N, M) / |M| / Z, which is what each concept in M adds to its probability of leading to N."""
        reach = self.ancestry.rows(nodes)
        if self._estimator == "ancestors":
            reach.data /= np.repeat(self.ancestry.inherited[nodes], np.diff(reach.indptr))
        else:
            reach.data /= self.members.nnz if self._estimator == "concepts" else self.node_count
        reach.data /= self.sizes[reach.indices]
        return reach

    def _leads(self, concepts: np.ndarray) -> csr_array:
        senses, nodes = self.senses_of(concepts)
        above = self.reach(nodes) @ self.members
        np.minimum(above.data, 1.0, out=above.data)
        by_sense = _overwritten(above, self.members[nodes], SAME_NODE)
        return _overwritten(_shares(_filled(senses)) @ by_sense, _one_hot(concepts, self.count), 1.0)

    def _subsumers(self, concepts: np.ndarray) -> csr_array:
        senses, nodes = self.senses_of(concepts)
        above = senses @ _filled(self.ancestry.rows(nodes)) @ self.members + _one_hot(concepts, self.count)
        return _filled(above).maximum(_filled(senses @ self.members[nodes]) * SAME_NODE)

    def _shallowest(self, concepts: np.ndarray) -> csr_array:
        senses, nodes = self.senses_of(concepts)
        sense, ancestor = self.lineages(nodes).tocoo().coords
        owner, level = senses.tocoo().coords[0][sense], self.levels[nodes[sense]]
        by_level = np.argsort(level)
        first = by_level[np.unique((owner * np.int64(self.node_count) + ancestor)[by_level], return_index=True)[1]]
        return csr_array((level[first], (owner[first], ancestor[first])), (len(concepts), self.node_count))

    def _profiles(self, concepts: np.ndarray) -> csr_array:
        """Each sense spreads one unit over its lineage, by the odds against a random node being at or below each one.

        A concept's senses are mixed by their weights, and the square roots of the mixture are its profile.
        """
        senses, nodes = self.senses_of(concepts)
        odds = self.lineages(nodes).sorted_indices()  # so that its sums do not depend on the other rows
        odds.data = self.node_count / (self.ancestry.descendants[odds.indices] + 1.0) - 1.0
        # A sole root says nothing about what is below it, but is all there is to say about its own concepts.
        odds.data[odds.indptr[:-1][np.diff(odds.indptr) == 1]] = 1.0
        return (_shares(senses) @ _shares(odds)).sqrt()


def _filled(rows: csr_array) -> csr_array:
    """1 wherever there is an entry."""
    return csr_array((np.ones(rows.nnz), rows.indices, rows.indptr), rows.shape)


def _one_hot(columns: np.ndarray, width: int) -> csr_array:
    parts = np.ones(len(columns)), columns.astype(np.int32), np.arange(len(columns) + 1, dtype=np.int32)
    return csr_array(parts, (len(columns), width))


def _overwritten(rows: csr_array, ones: csr_array, value: float) -> csr_array:
    """The rows, whose entries are at most 1, with `value` wherever `ones` has an entry."""
    marked = rows + 2 * ones
    marked.data[marked.data >= 2] = value
    return marked


def _shares(rows: csr_array) -> csr_array:
    """Each row, none of which is empty, divided by its sum."""
    totals = np.repeat(np.add.reduceat(rows.data, rows.indptr[:-1]), np.diff(rows.indptr))
    return csr_array((rows.data / totals, rows.indices, rows.indptr), rows.shape)
