"""The line that a message such as `at $.nodes[2].weight: ...` is about. It is sought only once a file has failed."""

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

_LONGEST_TEXT = 1 << 20
"""In a longer file the path must do, because the search would keep the message waiting."""


def line_of(message: str, text: str) -> int | None:
    """The line of the innermost value on the message's path, in a YAML or JSON text that has been read already."""
    if not message.startswith("at $") or len(text) > _LONGEST_TEXT:
        return None
    try:
        documents = [node for node in YAML(typ="safe").compose_all(text) if node.value]
    except (YAMLError, RecursionError):  # a little JSON is not YAML
        return None
    node: Node = documents[0] if len(documents) == 1 else SequenceNode("", documents)
    rest, line = message.removeprefix("at $"), None
    while steps := [step for step in _steps(node) if rest.startswith(tuple(step[0] + end for end in ".[:"))]:
        name, start, node = max(steps, key=lambda step: len(step[0]))  # a key may hold a dot
        rest, line = rest.removeprefix(name), start.start_mark.line + 1
    return line


def _steps(node: Node) -> list[tuple[str, Node, Node]]:
    """Each way down from a node: how a path spells it, the node at which it is written, and the value."""
    if isinstance(node, MappingNode):
        return [(f".{key.value}", key, value) for key, value in node.value]
    if isinstance(node, SequenceNode):
        return [(f"[{index}]", item, item) for index, item in enumerate(node.value)]
    return []
