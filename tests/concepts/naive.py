"""Each measure straight from its definition, by recursion over sets. Nothing here is shared with the package."""

import math
from statistics import fmean


def random_document(rng, size=9):
    """A DAG with several roots, redundant edges, shared nodes and concepts in several nodes, listed in any order."""
    words = [f"w{number}" for number in range(rng.randint(size, 3 * size))]
    nodes = [f"n{number}" for number in range(rng.randint(1, size))]
    density = rng.choice([0.15, 0.3, 0.7])
    edges = [[a, b] for at, a in enumerate(nodes) for b in nodes[at + 1 :] if rng.random() < density]
    rng.shuffle(nodes)
    return {"nodes": {node: rng.sample(words, rng.choice([1, 1, 2, 3])) for node in nodes}, "edges": edges}


class Naive:
    def __init__(self, document, estimator="ancestors", depth=None, decay=1.0):
        self.held = document["nodes"]
        self.parents = {node: [a for a, b in document["edges"] if b == node] for node in self.held}
        self.words = list(dict.fromkeys(word for words in self.held.values() for word in words))
        self.estimator, self.depth, self.decay = estimator, depth or math.inf, decay
        self.p = {(a, b): self._probability(a, b) for a in self.words for b in self.words}

    def nodes_of(self, word):
        return [node for node, words in self.held.items() if word in words]

    def ancestors(self, node, steps=None):
        steps = self.depth if steps is None else steps
        if steps == 0:
            return set()
        return set(self.parents[node]).union(*(self.ancestors(parent, steps - 1) for parent in self.parents[node]))

    def lineage(self, node):
        return self.ancestors(node) | {node}

    def count(self, nodes):
        return sum(len(self.held[node]) for node in nodes)

    def reach(self, node, ancestor, steps):
        parents = self.parents[node]
        if steps == 0 or not parents:
            return 0.0
        if ancestor in parents:
            return (len(parents) if self.estimator == "nodes" else self.count(parents)) / len(parents)
        return self.decay * fmean(self.reach(parent, ancestor, steps - 1) for parent in parents)

    def _probability(self, a, b):
        def within(node):
            if a in self.held[node]:
                return 0.5
            above = self.ancestors(node)
            z = {"ancestors": self.count(above), "concepts": self.count(self.held), "nodes": len(self.held)}
            holders = [m for m in above if a in self.held[m]]
            return min(1, sum(self.reach(node, m, self.depth) / len(self.held[m]) / z[self.estimator] for m in holders))

        return 1.0 if a == b else fmean(map(within, self.nodes_of(b)))

    def probability(self, a, b):
        return self.p[a, b]

    def information(self, a, b):
        return -self.p[a, b] * math.log(self.p[a, b]) if self.p[a, b] else 0.0

    def subsumption(self, a, b):
        if a == b or any(a in self.held[m] for node in self.nodes_of(b) for m in self.ancestors(node)):
            return 1.0
        return 0.5 if self.p[a, b] else 0.0

    def euclidean(self, a, b):
        return math.dist(*([self.probability(x, c) for c in self.words] for x in (a, b)))

    def euclidean_information(self, a, b):
        return math.dist(*([self.information(x, c) for c in self.words] for x in (a, b)))

    def resnik(self, a, b):
        common = [c for c in self.words if self.p[c, a] and self.p[c, b]]
        reached = [sum(self.p[c, x] > 0 for x in self.words) for c in common]
        return math.log(len(self.words) / min(reached)) if common else 0.0

    def lin(self, a, b):
        own = self.resnik(a, a) + self.resnik(b, b)
        return 2 * self.resnik(a, b) / own if own else 1.0

    def level(self, node):
        return 1 + max(map(self.level, self.parents[node]), default=0)

    def wu_palmer(self, a, b):
        return max(
            2 * max(map(self.level, self.lineage(x) & self.lineage(y)), default=0) / (self.level(x) + self.level(y))
            for x in self.nodes_of(a)
            for y in self.nodes_of(b)
        )

    def spread(self, word):
        spread = dict.fromkeys(self.held, 0.0)
        for node in self.nodes_of(word):
            odds = {m: len(self.held) / sum(m in self.lineage(x) for x in self.held) - 1 for m in self.lineage(node)}
            for m in odds:
                spread[m] += (odds[m] / sum(odds.values()) if len(odds) > 1 else 1) / len(self.nodes_of(word))
        return spread

    def profile(self, a, b):
        x, y, n = self.spread(a), self.spread(b), len(self.held)
        return math.log(1 + n * sum(math.sqrt(x[m] * y[m]) for m in self.held)) / math.log(1 + n)

    def matrix(self, measure):
        score = getattr(self, measure.replace("-", "_"))
        return [[score(a, b) for b in self.words] for a in self.words]
