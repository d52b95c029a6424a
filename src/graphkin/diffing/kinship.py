"""From the solver's mapping, which pairs all it can, to the pairs that a person would call the same node."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from graphkin.diffing.gains import literal_content
from graphkin.graph import Graph, Node
from graphkin.labels import LabelSimilarity, split_words
from graphkin.measures.hierarchy import with_links
from graphkin.measures.view import CONTAINS, INITIAL, NEXT

SIMILAR_LABEL = 0.5


def kindred(
    a: Graph, b: Graph, pairs: dict[str, str], pinned: Collection[str], labels: LabelSimilarity
) -> dict[str, str]:
    """The pairs whose nodes are alike, or share an edge, a sibling link or a child. A parent is not enough."""
    doubtful = {x for x, y in pairs.items() if x not in pinned and not _alike(a.by_id[x], b.by_id[y], labels)}
    if not doubtful:
        return pairs
    ties = _ties(a, b, pairs, doubtful)
    dropped = {x for x in doubtful if not ties[x]}.union(_replaced_subtrees(a, b, pairs, doubtful, pinned))
    queue = list(dropped)
    tied_to: dict[str, list[str]] = {}
    for x, others in ties.items():
        for other in others:
            tied_to.setdefault(other, []).append(x)
    for gone in queue:
        for x in tied_to.get(gone, ()):
            ties[x].discard(gone)
            if not ties[x] and x not in dropped:
                dropped.add(x)
                queue.append(x)
    return {x: y for x, y in pairs.items() if x not in dropped}


def _alike(x: Node, y: Node, labels: LabelSimilarity) -> bool:
    if x.label == y.label and (x.label or x.kind == y.kind):
        return True
    shared = set(literal_content(x).attributes) & set(literal_content(y).attributes)
    if 2 * len(shared) > max(len(x.attributes), len(y.attributes)):
        return True
    first, second = set(split_words(x.label)), set(split_words(y.label))
    if first and second and (first <= second or second <= first):
        return True
    return bool(x.label and y.label and labels.matrix([x.label], [y.label])[0, 0] >= SIMILAR_LABEL)


def _ties(a: Graph, b: Graph, pairs: dict[str, str], doubtful: set[str]) -> dict[str, set[str]]:
    """For each doubtful node, the nodes at the other end of the edges, sibling links and children that it keeps."""
    theirs = {(edge.source, edge.target, edge.kind) for edge in with_links(b)}
    if not (a.directed and b.directed):
        theirs |= {(target, source, kind) for source, target, kind in theirs if kind != CONTAINS}
    ties: dict[str, set[str]] = {x: set() for x in doubtful}
    # A composite that keeps nothing but its place was replaced, and is better shown once than child by child.
    composites = {x for x in doubtful if x in a.children or pairs[x] in b.children}
    for edge in with_links(a):
        if edge.kind != INITIAL and (pairs.get(edge.source), pairs.get(edge.target), edge.kind) in theirs:
            ends = [(edge.source, edge.target)] + [(edge.target, edge.source)] * (edge.kind != CONTAINS)
            for x, other in ends:
                if x in ties and not (edge.kind == NEXT and x in composites):
                    ties[x].add(other)
    return ties


def _replaced_subtrees(
    a: Graph, b: Graph, pairs: dict[str, str], doubtful: set[str], pinned: Collection[str]
) -> Iterator[str]:
    """The nodes of subtrees that would be moved and mostly renamed too: one was removed here, another added there."""
    labels = Counter(node.label for node in a.nodes)
    for nodes in _moved_subtrees(a, b, pairs):
        named = any(x in pinned or (x not in doubtful and labels[a.by_id[x].label] == 1) for x in nodes)
        if len(nodes) > 1 and not named and 2 * len(doubtful.intersection(nodes)) > len(nodes):
            yield from nodes


def _moved_subtrees(a: Graph, b: Graph, pairs: dict[str, str]) -> Iterable[list[str]]:
    """The paired nodes that went to another parent together, unless they keep an edge to a node outside."""
    tops: dict[str | None, str] = {}
    members: dict[str | None, list[str]] = {}
    for node in a.nodes:
        if node.id in pairs:
            parent = None if node.parent is None else pairs.get(node.parent, False)
            top = node.id if parent != b.by_id[pairs[node.id]].parent else tops.get(node.parent)
            if top is not None:
                tops[node.id] = top
                members.setdefault(top, []).append(node.id)
    theirs = {(edge.source, edge.target) for edge in b.edges}
    for edge in a.edges:
        first, second = tops.get(edge.source), tops.get(edge.target)
        if first != second and (pairs.get(edge.source), pairs.get(edge.target)) in theirs:
            members.pop(first, None)
            members.pop(second, None)
    return members.values()
