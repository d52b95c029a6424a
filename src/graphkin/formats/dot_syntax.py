"""The grammar of DOT (https://graphviz.org/doc/info/lang.html), apart from what its attributes mean.

Graphviz's own parser prints its errors instead of returning them, passes over whatever follows the first graph and
has no limits, so it serves as the oracle in the tests and is not used here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product

from graphkin.formats.tokens import Complaint, Tokens
from graphkin.graph.limits import check_size

Attributes = dict[str, str]

_LETTER = r"A-Za-z_\x80-\U0010ffff"
_TOKEN = re.compile(
    rf"""(?:[ \t\r\n\f\v]+|(?://|\#)[^\n]*|/\*.*?\*/)*+
    (?:(?P<keyword>(?ai:strict|graph|digraph|subgraph|node|edge)(?![{_LETTER}0-9]))
      |(?P<word>[{_LETTER}][{_LETTER}0-9]*|-?(?:[0-9]+\.?[0-9]*|\.[0-9]+))
      |(?P<string>"(?:[^"\\]++|\\.)*+")
      |(?P<mark>->|--|/\*|.)
      |(?P<end>))""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ANGLE = re.compile("[<>]")
_ATTRIBUTE_SIZE = 64
_MAX_COPIED = 256 << 20


class Html(str):
    """A value that was written between angle brackets."""


@dataclass(eq=False)
class Subgraph:
    name: str
    parent: "Subgraph | None" = None
    attributes: Attributes = field(default_factory=dict)
    defaults: dict[str, Attributes] = field(default_factory=lambda: {"node": {}, "edge": {}})
    members: dict[str, None] = field(default_factory=dict)
    """The names of the nodes here or in a subgraph of this one, in order."""
    subgraphs: "dict[object, Subgraph]" = field(default_factory=dict)


@dataclass
class DotGraph:
    root: Subgraph
    directed: bool = True
    strict: bool = False
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: dict[object, tuple[str, str, Attributes]] = field(default_factory=dict)
    """Statements with the same key describe one edge."""


def parse_graphs(text: str, complain: Complaint) -> Iterator[DotGraph]:
    """Every graph of a DOT file."""
    tokens = Tokens(_TOKEN, text, complain)
    while True:
        yield _Parser(tokens).graph()
        tokens.skip(";")
        if tokens.kind == "end":
            return


def parse_statements(text: str, complain: Complaint) -> DotGraph:
    """The inside of a digraph, where each bare `*` is a new node with that label."""
    return _SketchParser(Tokens(_TOKEN, text, complain)).statements()


class _Parser:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.result = DotGraph(Subgraph(""))
        self.defaults: dict[str, Attributes] = {"node": {}, "edge": {}}
        self.edges_stated = 0
        self.copied = 0

    def graph(self) -> DotGraph:
        self.result.strict = self._keyword("strict")
        self.result.directed = self._keyword("digraph")
        if not (self.result.directed or self._keyword("graph")):
            raise self.tokens.unexpected("'digraph' or 'graph'")
        if not self.tokens.skip("{"):
            self.result.root.name = self._text("a name or '{'")
            self.tokens.expect("{")
        self._body(self.result.root, "}", 0)
        return self.result

    def _keyword(self, word: str) -> bool:
        return self.tokens.kind == "keyword" and self.tokens.value.lower() == word and self.tokens.skip("keyword")

    def _body(self, scope: Subgraph, closer: str, depth: int) -> None:
        while not self.tokens.skip(closer):
            self._statement(scope, depth)
            self.tokens.skip(";")

    def _statement(self, scope: Subgraph, depth: int) -> None:
        tokens = self.tokens
        if tokens.kind == "keyword" and (what := tokens.value.lower()) in ("graph", "node", "edge"):
            tokens.advance()
            if tokens.kind != "[":
                raise tokens.unexpected(f"'[' after {what!r}, which needs quotes to be a name")
            self._set_defaults(scope, what, self._attributes())
            return
        if tokens.kind in ("{", "keyword"):
            ends = [self._subgraph(scope, depth + 1)]
            stated: dict[str, None] = {}
        else:
            name = self._node_name()
            if tokens.skip("="):
                scope.attributes[name] = self._text("a value")
                return
            ends = [stated := self._nodes(name, scope)]
        while tokens.kind in ("->", "--"):
            tokens.expect("->" if self.result.directed else "--")
            nested = tokens.kind in ("{", "keyword")
            ends.append(self._subgraph(scope, depth + 1) if nested else self._nodes(self._node_name(), scope))
        attributes = self._attributes()
        for tails, heads in pairwise(ends):
            self._connect(tails, heads, attributes)
        if len(ends) == 1:
            for name in stated:
                self.result.nodes[name] = self._merged(self.result.nodes[name], attributes)

    def _set_defaults(self, scope: Subgraph, what: str, attributes: Attributes) -> None:
        if what == "graph":
            scope.attributes |= attributes
        else:
            scope.defaults[what] |= attributes
            self.defaults[what] = self._merged(self.defaults[what], attributes)

    def _merged(self, old: Attributes, new: Attributes, uses: int = 1) -> Attributes:
        """Defaults are copied to every node and edge, so a small file could describe a huge graph."""
        merged = old | new if new else old
        if merged:
            self.copied += uses * sum(map(len, merged.values()), _ATTRIBUTE_SIZE * len(merged))
            if self.copied > _MAX_COPIED:
                raise self.tokens.error(f"the attributes add up to more than the limit of {_MAX_COPIED >> 20} MB")
        return merged

    def _subgraph(self, scope: Subgraph, depth: int) -> dict[str, None]:
        check_size(depth=depth)
        name = str(self._text("a name or '{'")) if self._keyword("subgraph") and self.tokens.kind != "{" else ""
        self.tokens.expect("{")
        inner = scope.subgraphs.setdefault(name or len(scope.subgraphs), Subgraph(name, scope))
        outer = self.defaults
        self.defaults = {what: self._merged(outer[what], own) for what, own in inner.defaults.items()}
        self._body(inner, "}", depth)
        self.defaults = outer
        return inner.members

    def _node_name(self) -> str:
        return str(self._text("a node's name"))

    def _nodes(self, name: str, scope: Subgraph) -> dict[str, None]:
        names: dict[str, None] = {}
        while True:
            names[name] = None
            if name not in self.result.nodes:
                self.result.nodes[name] = self._merged(self.defaults["node"], {})
            holder: Subgraph | None = scope
            while holder and name not in holder.members:
                holder.members[name] = None
                holder = holder.parent
            if self.tokens.kind == ":":
                self._port()
            if not self.tokens.skip(","):
                return names
            name = self._node_name()

    def _port(self) -> None:
        for _ in range(2):
            if self.tokens.skip(":"):
                self._text("a port")

    def _connect(self, tails: dict[str, None], heads: dict[str, None], attributes: Attributes) -> None:
        graph = self.result
        self.edges_stated += len(tails) * len(heads)
        check_size(len(graph.nodes), self.edges_stated)
        complete = self._merged(self.defaults["edge"], attributes, len(tails) * len(heads) or 1)
        for tail, head in product(tails, heads) if tails and heads else ():
            key: object = len(graph.edges)
            if graph.strict or "key" in attributes:
                ends = (tail, head) if graph.directed else frozenset((tail, head))
                key = ends if graph.strict else (ends, attributes["key"])
            if known := graph.edges.get(key):
                graph.edges[key] = (known[0], known[1], self._merged(known[2], attributes))
            else:
                graph.edges[key] = (tail, head, complete)

    def _attributes(self) -> Attributes:
        attributes, tokens = {}, self.tokens
        while tokens.skip("["):
            while not tokens.skip("]"):
                key = str(self._text("an attribute or ']'"))
                tokens.expect("=")
                attributes[key] = self._text("a value")
                if tokens.kind in (",", ";"):
                    tokens.advance()
        return attributes

    def _text(self, wanted: str) -> str:
        tokens = self.tokens
        if tokens.kind == "word":
            return tokens.advance()
        if tokens.kind == "<":
            return self._html()
        parts = [tokens.expect("string", wanted)[1:-1]]
        while tokens.skip("+"):
            parts.append(tokens.expect("string", "quoted text")[1:-1])
        text = "".join(parts)
        return _ESCAPE.sub(_unescape, text) if "\\" in text else text

    def _html(self) -> Html:
        tokens, depth = self.tokens, 0
        for angle in _ANGLE.finditer(tokens.text, tokens.start):
            depth += 1 if angle[0] == "<" else -1
            if depth == 0:
                inside = Html(tokens.text[tokens.position : angle.start()])
                tokens.position = angle.end()
                tokens.advance()
                return inside
        raise tokens.error("this '<' is never closed")


class _SketchParser(_Parser):
    def statements(self) -> DotGraph:
        self._body(self.result.root, "end", 0)
        return self.result

    def _node_name(self) -> str:
        if not self.tokens.skip("*"):
            return super()._node_name()
        name = f"*{len(self.result.nodes) + 1}"
        self.result.nodes[name] = {"label": "*"}
        return name

    def _text(self, wanted: str) -> str:
        return self.tokens.advance() if self.tokens.kind == "*" else super()._text(wanted)

    def _port(self) -> None:
        raise self.tokens.error('an arrow is labelled like this: a -> b [label="go"]')


def _unescape(escape: re.Match[str]) -> str:
    """The grammar knows an escaped quotation mark and a continued line. Other escapes belong to labels."""
    return {'"': '"', "\n": ""}.get(escape[1], escape[0])
