"""What all statechart readers share: pseudo-nodes for missing ends, and the order of transitions where it decides."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from graphkin.errors import InvalidGraphError
from graphkin.graph import Edge, Graph, Node
from graphkin.graph.limits import MAX_DEPTH, MAX_EDGES, MAX_NODES, check_size

_NO_ATTRIBUTES: dict[str, Any] = {}


class _Transition(Struct, gc=False):
    events: tuple[str, ...]
    first_edge: int
    edge_count: int


class Statechart:
    """Collects states, each after its parent, and transitions in their order; `graph` ends it.

    With `by_prefix`, events match as in SCXML: `error` also catches `error.send`, and `*` catches all.
    """

    def __init__(self, *, by_prefix: bool = False) -> None:
        self.nodes: dict[str, Node] = {}
        self._depths: dict[str | None, int] = {None: 0}
        self._edges: list[Edge] = []
        self._leaving: dict[str | None, list[_Transition]] = {}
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
        if isinstance(events, str):
            label, events = events, (events,)
        else:
            events = tuple(sorted(set(events))) or ("",)
            label = " ".join(events)
        edges, attributes = self._edges, attributes or _NO_ATTRIBUTES
        start = source or ""  # the whole machine gets its node, and so its id, at the end
        transition = _Transition(events, len(edges), len(targets) or 1)
        if source in self._leaving:
            self._leaving[source].append(transition)
        else:
            self._leaving[source] = [transition]
        if not targets:
            edges.append(Edge(start, start, label, kind or "internal", attributes))
        for target in targets:
            edges.append(Edge(start, target, label, kind, attributes))
        if len(edges) > MAX_EDGES:
            check_size(edges=len(edges))

    def graph(self, name: str = "", attributes: dict[str, Any] | None = None) -> Graph:
        nodes, edges = self.nodes, self._edges
        for source, transitions in self._leaving.items():
            if len(transitions) > 1 and self._may_compete(transitions):
                self._add_priorities(source, transitions)
        if None in self._leaving:
            self._add_any_node(self._leaving[None])
        for end in [*self._leaving, *[edge.target for edge in edges if edge.target not in nodes]]:
            if end not in nodes and end is not None:
                self.state(end, kind="external")
        return Graph(tuple(nodes.values()), tuple(edges), name, attributes or {})

    def unused_id(self, wish: str) -> str:
        """An id that no state has so far."""
        while wish in self.nodes:
            wish += "'"
        return wish

    def _add_any_node(self, transitions: list[_Transition]) -> None:
        anywhere = self.unused_id("*")
        self.state(anywhere, "", "any")
        for transition in transitions:
            for index in range(transition.first_edge, transition.first_edge + transition.edge_count):
                edge = self._edges[index]
                self._edges[index] = replace(edge, source=anywhere, target=edge.target or anywhere)

    def _may_compete(self, transitions: list[_Transition]) -> bool:
        """A quick test that spares most states the ranking."""
        seen = set()
        for transition in transitions:
            for event in transition.events:
                if event in seen or (self._by_prefix and ("." in event or event == "*")):
                    return True
                seen.add(event)
        return False

    def _add_priorities(self, source: str | None, transitions: list[_Transition]) -> None:
        """Rank each transition that competes with another from the same state for some event.

        The rank is one more than that of the earlier competitors, so moving a transition past others that it does not
        compete with changes nothing. All transitions out of a fork are taken, so they never compete.
        """
        if source in self.nodes and self.nodes[source].kind == "fork":
            return
        by_timer: dict[str, list[_Transition]] = {}
        for transition in transitions:
            timer = self._edges[transition.first_edge].attributes.get("after", "")
            by_timer.setdefault(str(timer), []).append(transition)
        for rivals in by_timer.values():
            events = [transition.events for transition in rivals]
            forward, backward = self._ranks(events), self._ranks(events[::-1])[::-1]
            for transition, rank, rank_from_end in zip(rivals, forward, backward, strict=True):
                if rank > 1 or rank_from_end > 1:
                    attributes = {**self._edges[transition.first_edge].attributes, "priority": rank}
                    for index in range(transition.first_edge, transition.first_edge + transition.edge_count):
                        self._edges[index] = replace(self._edges[index], attributes=attributes)

    def _ranks(self, event_lists: list[tuple[str, ...]]) -> list[int]:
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
