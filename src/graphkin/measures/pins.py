"""Pairs of nodes that the user has fixed."""

from collections import Counter
from collections.abc import Sequence

from graphkin.errors import OptionError
from graphkin.measures.view import View


def positions(pins: Sequence[tuple[str, str]], a: View, b: View, one_to_one: bool) -> list[tuple[int, int]]:
    """Pins as positions in two views, in order."""
    if not pins:
        return []
    first, second = a.positions(), b.positions()
    for ids, known, which in zip(zip(*pins, strict=True), (first, second), ("first", "second"), strict=True):
        for node_id, times in Counter(ids).items():
            if node_id not in known:
                raise OptionError(f"cannot pin {node_id!r}: no node of the {which} graph with that id takes part")
            if times > 1 and one_to_one:
                raise OptionError(f"{node_id!r} is pinned to two nodes; only the correspondence measure allows that")
    return sorted((first[x], second[y]) for x, y in pins)
