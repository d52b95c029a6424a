"""BehaviorTree.CPP XML, versions 3 and 4.

A node's kind is its type, and its label is its `name` or else its type, so two nodes of one type resemble each other
whatever they are called, and a Sequence never equals a Fallback.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from graphkin.errors import ReadError
from graphkin.formats.code import expression
from graphkin.formats.references import Unit, check_copied
from graphkin.formats.session import Links
from graphkin.formats.source import Source
from graphkin.formats.xml_syntax import Element, check_node_count, local_name, parse_xml, squeeze
from graphkin.graph import Graph, Node
from graphkin.graph.limits import MAX_DEPTH, check_size

EXTENSIONS = (".xml",)
_CATEGORIES = frozenset({"Action", "Condition", "Control", "Decorator"})
_SUBTREES = frozenset({"SubTree", "SubTreePlus"})
_EDITOR_ATTRIBUTES = frozenset({"_collapsed", "_description", "_external", "_fullpath", "_uid"})
_SCRIPTS = frozenset(
    {"code", "if", "_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"}
)
_COMMENT_OR_VALUE = re.compile(rb"""<!--.*?(?:-->|\Z)|=\s*(?:"[^"]*"|'[^']*')""", re.DOTALL)
_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)")


class _Step(Struct, gc=False):
    """A node of a tree."""

    label: str
    kind: str
    attributes: dict[str, Any]
    children: "tuple[_Step, ...]"
    subtree: str | None


class _Tree(NamedTuple):
    name: str
    roots: list[_Step]
    references: set[str]


class _File(NamedTuple):
    trees: list[_Tree]
    main: str | None
    includes: list[str]
    defaults: dict[str, Any]
    """The default values of the trees' own ports."""


def parse(source: Source) -> Unit:
    root = _root(source)
    file = _File([], root.get("main_tree_to_execute"), [], {})
    parts = list(root.iterchildren("{*}BehaviorTree", "{*}include"))
    if not any(local_name(part) == "BehaviorTree" or file.main or root.get("BTCPP_format") for part in parts):
        raise source.not_a_machine("there is no <BehaviorTree> in it")
    check_node_count(source, chain.from_iterable(part.iterdescendants() for part in parts))
    unit = Unit({}, file)
    # In version 3 the ID of another tree can stand as a tag.
    tree_tags = set() if root.get("BTCPP_format") == "4" else {part.get("ID") for part in parts}
    models: list[Element] = []
    for element in root:
        tag = local_name(element)
        if tag == "BehaviorTree":
            tree = _parse_tree(source, element, file.defaults, tree_tags)
            file.trees.append(tree)
            unit.machines.setdefault(tree.name, []).append(tree)
        elif tag == "include":
            package, path = element.get("ros_pkg"), element.get("path", "")
            file.includes.append(f"package://{package}/{path}" if package else path)
        elif tag == "TreeNodesModel":
            models += element.iterchildren("{*}SubTree")
        elif not tag.startswith(("TreeNode", "TreeConfiguration")):  # what other editors keep; it does not run
            raise source.error(f"<{tag}> is not an element that BehaviorTree.CPP allows in <root>", element.sourceline)
    for model in models:
        _add_port_defaults(model, file.defaults)
    return unit


def _add_port_defaults(model: Element, defaults: dict[str, Any]) -> None:
    """A tree may give a port a value too. If the two differ, neither may hide a change to the other."""
    for port in model.iterfind("*[@default]"):
        key, value = f"{model.get('ID')}.{port.get('name')}", port.get("default")
        if defaults.setdefault(key, value) != value:
            defaults[f"{key}.default"] = value


def link(unit: Unit, links: Links | None) -> Iterator[Graph]:
    yield _Forest(unit, links).graph()


def _root(source: Source) -> Element:
    """BehaviorTree.CPP's parser accepts `--` in comments, and `&&` and `<` in scripts, so real trees hold them."""
    try:
        return source.xml
    except ReadError:
        repaired = _COMMENT_OR_VALUE.sub(_repair, source.data)
        declaration = repaired.find(b"<?xml ")
        if declaration > 0 and repaired[:declaration].isspace():
            repaired = re.sub(rb"(\s+)(<\?xml [^>]*>)", rb"\2\1", repaired, count=1)
        if b"<!ENTITY" in repaired or repaired == source.data:
            raise
        return parse_xml(source, repaired)


def _repair(found: re.Match[bytes]) -> bytes:
    if found[0].startswith(b"<"):
        return b"\n" * found[0].count(b"\n") if found[0].endswith(b"-->") else found[0]
    return _BARE_AMPERSAND.sub(b"&amp;", found[0]).replace(b"<", b"&lt;")


def _parse_tree(source: Source, element: Element, defaults: dict[str, Any], tree_tags: set[str | None]) -> _Tree:
    tree = _Tree(element.get("ID", ""), [], set())
    for key, value in element.items():
        if key != "ID" and not key.startswith("_"):
            defaults[f"{tree.name}.{key}"] = value
    tree.roots.extend(_parse_step(source, child, tree, tree_tags) for child in element)
    return tree


def _parse_step(source: Source, element: Element, tree: _Tree, tree_tags: set[str | None]) -> _Step:
    kind = element.tag.rpartition("}")[2]
    attributes: dict[str, Any] = dict(element.items())
    if not _EDITOR_ATTRIBUTES.isdisjoint(attributes):
        attributes = {key: value for key, value in attributes.items() if key not in _EDITOR_ATTRIBUTES}
    if not _SCRIPTS.isdisjoint(attributes):
        attributes |= {key: expression(attributes[key]) for key in _SCRIPTS & attributes.keys()}
    name = attributes.pop("name", "")
    subtree = None
    if kind in tree_tags and kind != tree.name and len(element) == 0:
        kind, attributes["ID"] = "SubTree", kind
    if kind in _CATEGORIES or kind in _SUBTREES:
        if not attributes.get("ID"):
            raise source.error(f"<{kind}> has no ID", element.sourceline)
        if kind in _CATEGORIES:
            kind = attributes.pop("ID")
        else:
            subtree = attributes.pop("ID")
            tree.references.add(subtree)
            if name and name != subtree:
                attributes["uses"] = subtree
    children = tuple([_parse_step(source, child, tree, tree_tags) for child in element[:]]) if len(element) else ()
    label = (name and squeeze(name)) or subtree or kind
    return _Step(label, "parallel" if kind == "Parallel" else kind, attributes, children, subtree)


class _Forest:
    """Turns the trees of one file into a graph, with each SubTree expanded unless `links` is None."""

    def __init__(self, unit: Unit, links: Links | None) -> None:
        self.unit = unit
        self.links = links
        self.nodes: list[Node] = []
        self.id_counts: dict[str, int] = {}
        self.open: set[int] = set()
        self.reached: set[int] = set()
        """The identities of the trees that are being copied, and of all that were."""
        self.copied = 0
        self.found: dict[tuple[Unit, str], tuple[Unit, _Tree] | None] = {}
        self.included: dict[Unit, dict[str, list[tuple[Unit, _Tree]]]] = {}

    def graph(self) -> Graph:
        file: _File = self.unit.content
        attributes = dict(file.defaults)
        referred = {name for tree in file.trees for name in tree.references}
        free = [tree for tree in file.trees if tree.name not in referred]
        main = file.main or (free[0].name if len(free) == 1 else None)
        if main is not None and main not in self.unit.machines:
            if found := self._find(self.unit, main):
                self._add_tree(*found, None, 1)
            else:
                attributes["main"] = main
        for tree in sorted(file.trees, key=lambda tree: (tree.name != main, tree.name in referred, tree.name)):
            if id(tree) not in self.reached:
                is_main = tree.name == main or len(file.trees) == 1
                self._add_tree(self.unit, tree, None, 1, {} if is_main else {"tree": tree.name})
        if file.includes and self.links is None:
            attributes["include"] = sorted(file.includes)
        check_size(nodes=len(self.nodes))
        return Graph(tuple(self.nodes), attributes=attributes)

    def _add_tree(
        self, unit: Unit, tree: _Tree, parent: str | None, depth: int, mark: dict[str, str] | None = None
    ) -> None:
        self.open.add(id(tree))
        self.reached.add(id(tree))
        for root in tree.roots:
            self._add(unit, replace(root, attributes=root.attributes | mark) if mark else root, parent, depth)
        self.open.remove(id(tree))

    def _add(self, unit: Unit, step: _Step, parent: str | None, depth: int) -> None:
        label, children, subtree = step.label, step.children, step.subtree
        if depth > MAX_DEPTH:
            check_size(depth=depth)
        if len(self.open) > 1:
            self.copied += 1
            check_copied(self.copied)
        stem = label[:80]
        count = self.id_counts[stem] = self.id_counts.get(stem, 0) + 1
        node_id = stem if count == 1 and "#" not in stem else f"{stem}#{count}"
        found = self._find(unit, subtree) if subtree else None
        if found and id(found[1]) in self.open:
            found = None
        ordered = bool(children or (found and found[1].roots))
        self.nodes.append(Node(node_id, label, step.kind, step.attributes, 1.0, parent, ordered))
        for child in children:
            self._add(unit, child, node_id, depth + 1)
        if found:
            self._add_tree(*found, node_id, depth + 1)

    def _find(self, unit: Unit, name: str) -> tuple[Unit, _Tree] | None:
        """The tree that `name` means in `unit`, unless it is missing or ambiguous."""
        if self.links is None:
            return None
        if (unit, name) not in self.found:
            trees = (
                [(unit, tree) for tree in unit.machines.get(name, ())]
                or self._visible(unit, self.links).get(name)
                or self._visible(self.unit, self.links).get(name)
                or [(home, tree) for home in self.links.in_folder(unit, name) for tree in home.machines[name]]
            )
            self.found[unit, name] = trees[0] if len(trees) == 1 else None
        return self.found[unit, name]

    def _visible(self, unit: Unit, links: Links) -> dict[str, list[tuple[Unit, _Tree]]]:
        """The trees of a file and of all that it includes, directly or not, by name."""
        if unit not in self.included:
            trees = self.included[unit] = {}
            pending, seen = [unit], {unit}
            while pending:
                home = pending.pop()
                for tree in home.content.trees:
                    trees.setdefault(tree.name, []).append((home, tree))
                for path in home.content.includes:
                    if (other := links.beside(home, path)) and other not in seen:
                        seen.add(other)
                        pending.append(other)
        return self.included[unit]
