"""Text search over the words of labels: what a structural measure has to beat."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from graphkin.graph import Graph
from graphkin.labels import split_words


def tf_idf(graphs: Sequence[Graph], queries: Sequence[int]) -> np.ndarray:
    """float64[queries, graphs]: the cosine of word counts, each times 1 + log((1 + graphs) / (1 + graphs with it))."""
    vocabulary: dict[str, int] = {}
    cells: Counter[tuple[int, int]] = Counter()
    for row, graph in enumerate(graphs):
        labels = [node.label for node in graph.nodes] + [edge.label for edge in graph.edges]
        cells.update((row, vocabulary.setdefault(word, len(vocabulary))) for x in labels for word in split_words(x))
    rows, words = np.array(list(cells), np.intp).reshape(-1, 2).T
    weights = np.array(list(cells.values())) * (1 + np.log((1 + len(graphs)) / (1 + np.bincount(words)[words])))
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    vectors = sparse.csr_array((weights, (rows, words)), shape=(len(graphs), len(vocabulary)))
    return (vectors[list(queries)] @ vectors.T).toarray()
