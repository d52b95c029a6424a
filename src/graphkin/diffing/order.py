"""Which children of an ordered composite changed places."""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Sequence

from graphkin.diffing.gains import literal_content
from graphkin.graph import Graph, Node

_MOST_ALIGNED = 10_000
"""The most children of one composite that are aligned again. That needs the square of their number in bits."""


def out_of_order(ours: Sequence[Node], theirs: Sequence[Node], pairs: dict[str, str]) -> set[str]:
    """The fewest of our children that must move for all that stayed to be in their order. Insertions move none."""
    places = {child.id: at for at, child in enumerate(theirs)}
    stayed = [(places[pairs[child.id]], child.id) for child in ours if pairs.get(child.id) in places]
    # A longest increasing subsequence, by patience sorting.
    tops: list[int] = []
    lengths = []
    for place, _ in stayed:
        length = bisect_left(tops, place)
        tops[length : length + 1] = [place]
        lengths.append(length)
    wanted, moved = len(tops) - 1, set()
    for (_, child), length in zip(reversed(stayed), reversed(lengths), strict=True):
        if length == wanted:
            wanted -= 1
        else:
            moved.add(child)
    return moved


def untangle(a: Graph, b: Graph, pairs: dict[str, str], pinned: Collection[str]) -> None:
    """Exchange equal subtrees of an ordered composite wherever that keeps more of its children in order."""
    bound: tuple[set[str], set[str]] | None = None
    for node in a.nodes:
        if node.ordered and node.id in pairs and b.by_id[pairs[node.id]].ordered:
            ours, theirs = a.children.get(node.id, []), b.children.get(pairs[node.id], [])
            if max(len(ours), len(theirs)) <= _MOST_ALIGNED and out_of_order(ours, theirs, pairs):
                bound = bound or (_ends(a).union(pinned), _ends(b).union(pairs[x] for x in pinned))
                _align(_subtrees(a, ours, bound[0]), _subtrees(b, theirs, bound[1]), pairs)


Subtree = tuple[Hashable, list[str]]
"""What equal subtrees share (None if edges or pins make it one of a kind), and its ids from the top down."""


def _ends(graph: Graph) -> set[str]:
    return {end for edge in graph.edges for end in (edge.source, edge.target)}


def _subtrees(graph: Graph, tops: Sequence[Node], bound: set[str]) -> list[Subtree]:
    found: list[Subtree] = []
    for top in tops:
        nodes = [top]
        for node in nodes:
            nodes += graph.children.get(node.id, ())
        ids = [node.id for node in nodes]
        shape = tuple((literal_content(node), node.initial, len(graph.children.get(node.id, ()))) for node in nodes)
        found.append((shape if bound.isdisjoint(ids) else None, ids))
    return found


def _align(ours: list[Subtree], theirs: list[Subtree], pairs: dict[str, str]) -> None:
    """Pair the exchangeable subtrees along a longest common subsequence, and those off it in any way."""
    from rapidfuzz.distance import LCSseq

    taken, by_top = set(pairs.values()), {ids[0]: (shape, ids) for shape, ids in theirs}
    loose = {ids[0] for shape, ids in theirs if shape and taken.isdisjoint(ids)}
    tokens: dict[Hashable, int] = {}
    a_tokens, waiting = [], []
    for at, (shape, ids) in enumerate(ours):
        images = [pairs.get(node) for node in ids]
        other_shape, other_ids = by_top.get(images[0] or "", (None, []))
        if shape and (images.count(None) == len(ids) or (shape == other_shape and set(images) == set(other_ids))):
            loose.update(other_ids[:1])
            waiting.append(at)
            for node in ids:
                pairs.pop(node, None)
        a_tokens.append(tokens.setdefault(shape if waiting[-1:] == [at] else images[0], len(tokens)))
    b_tokens = [tokens.setdefault(shape if ids[0] in loose else ids[0], len(tokens)) for shape, ids in theirs]
    blocks = LCSseq.editops(a_tokens, b_tokens).as_matching_blocks()
    aligned = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    spare: dict[int, list[int]] = {}
    for at in sorted(set(range(len(theirs))).difference(aligned.values()), reverse=True):
        spare.setdefault(b_tokens[at], []).append(at)
    for at in waiting:
        if at in aligned or spare.get(a_tokens[at]):
            partner = aligned[at] if at in aligned else spare[a_tokens[at]].pop()
            pairs.update(zip(ours[at][1], theirs[partner][1], strict=True))
