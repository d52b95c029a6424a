"""What all statechart readers share: pseudo-nodes for missing ends, and the order of transitions where it decides."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import MAX_DEPTH, MAX_EDGES, MAX_NODES, check_size

_NO_ATTRIBUTES: dict[str, Any] = {}


class _Transition(NamedTuple):
    source: str | None
    targets: Sequence[str]
    events: Sequence[str]
    attributes: dict[str, Any]
    kind: str


class Statechart:
    """Collects states, each after its parent, and transitions in their order; `graph` ends it.

    With `by_prefix`, events match as in SCXML: `error` also catches `error.send`, and `*` catches all.
    """

    def __init__(self, *, by_prefix: bool = False) -> None:
        self.nodes: dict[str, Node] = {}
        self._depths: dict[str | None, int] = {None: 0}
        self._transitions: list[_Transition] = []
        self._edge_count = 0
        self._by_prefix = by_prefix

    def state(
        self,
        id: str,
        label: str | None = None,
        kind: str = "",
        attributes: dict[str, Any] | None = None,
        parent: str | None = None,
        initial: bool = False,
    ) -> None:
        """Add a state. Without a label, its id is its label."""
        if id in self.nodes:
            raise InvalidGraphError(f"duplicate id {id!r}")
        depth = self._depths[id] = self._depths[parent] + 1
        if depth > MAX_DEPTH or len(self.nodes) >= MAX_NODES:
            check_size(nodes=len(self.nodes) + 1, depth=depth)
        label = id if label is None else label
        self.nodes[id] = Node(id, label, kind, attributes or _NO_ATTRIBUTES, 1.0, parent, False, initial)

    def mark_initial(self, id: str) -> None:
        self.nodes[id] = replace(self.nodes[id], initial=True)

    def transition(
        self,
        source: str | None,
        targets: Sequence[str],
        events: str | Iterable[str] = "",
        attributes: dict[str, Any] | None = None,
        kind: str = "",
    ) -> None:
        """Add a transition: one edge for each target, or an `internal` self-loop if there is none.

        A source of None is the whole machine. An end that is never added as a state becomes an `external` node.
        `events` is one event, which may hold spaces, or a list of several.
        """
        self._edge_count += len(targets) or 1
        if self._edge_count > MAX_EDGES:
            check_size(edges=self._edge_count)
        events = (events,) if isinstance(events, str) else sorted(set(events)) or ("",)
        self._transitions.append(_Transition(source, targets, events, attributes or _NO_ATTRIBUTES, kind))

    def graph(self, name: str = "", attributes: dict[str, Any] | None = None) -> Graph:
        nodes, edges = self.nodes, []
        priorities = self._priorities()
        for end in [end for each in self._transitions for end in (each.source, *each.targets) if end not in nodes]:
            if end is not None and end not in nodes:
                self.state(end, kind="external")
        anywhere = self.unused_id("*")
        for index, (source, targets, events, details, kind) in enumerate(self._transitions):
            if source is None:
                source = anywhere
                if anywhere not in nodes:
                    self.state(anywhere, "", "any")
            if index in priorities:
                details = {**details, "priority": priorities[index]}
            label = " ".join(events)
            if not targets:
                edges.append(Edge(source, source, label, kind or "internal", details))
            for target in targets:
                edges.append(Edge(source, target, label, kind, details))
        return Graph(tuple(nodes.values()), tuple(edges), name, attributes or {})

    def unused_id(self, wish: str) -> str:
        """An id that no state has so far."""
        while wish in self.nodes:
            wish += "'"
        return wish

    def _priorities(self) -> dict[int, int]:
        """By index, a rank for each transition that competes with another from the same state for some event.

        The rank is one more than that of the earlier competitors, so moving a transition past others that it does not
        compete with changes nothing. All transitions out of a fork are taken, so they never compete.
        """
        by_state: dict[tuple[str | None, str], list[int]] = {}
        for index, (source, _, _, attributes, _) in enumerate(self._transitions):
            timer = str(attributes["after"]) if "after" in attributes else ""
            by_state.setdefault((source, timer), []).append(index)
        priorities = {}
        for (source, _), indices in by_state.items():
            if len(indices) > 1 and not (source in self.nodes and self.nodes[source].kind == "fork"):
                events = [self._transitions[index].events for index in indices]
                forward, backward = self._ranks(events), self._ranks(events[::-1])[::-1]
                for index, rank, rank_from_end in zip(indices, forward, backward, strict=True):
                    if rank > 1 or rank_from_end > 1:
                        priorities[index] = rank
        return priorities

    def _ranks(self, event_lists: list[Sequence[str]]) -> list[int]:
        named: dict[str, int] = {}  # the highest rank so far among the transitions that name an event
        caught: dict[str, int] = {}  # the same among those that name an event which this one catches
        ranks = []
        for events in event_lists:
            wider = [prefix for event in events for prefix in _wider(event)] if self._by_prefix else []
            rank = 1 + max(
                [named.get(event, 0) for event in (*events, *wider)] + [caught.get(event, 0) for event in events]
            )
            for event in events:
                named[event] = rank
            for prefix in wider:
                caught[prefix] = max(rank, caught.get(prefix, 0))
            ranks.append(rank)
        return ranks


def _wider(event: str) -> list[str]:
    """The other descriptors that catch an event: `*`, `a` and `a.b` for `a.b.c`."""
    if event in ("", "*"):
        return []
    steps = event.split(".", 16)
    return ["*", *(".".join(steps[:count]) for count in range(1, len(steps)))]
