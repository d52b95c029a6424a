"""Imports go one way."""

import ast
from pathlib import Path

import graphkin

SOURCE = Path(graphkin.__file__).parent
# A part may import only from the layers before its own.
LAYERS = [
    {"errors"},
    {"graph", "labels", "solver"},
    {"formats"},
    {"concepts", "measures"},
    {"diffing", "library"},
    {"cbr", "evaluation"},
    {"report"},
    {"cli"},
    {"__init__", "__main__"},
]
RANK = {part: rank for rank, layer in enumerate(LAYERS) for part in layer}


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("graphkin."):
            yield node.module.split(".")[1]


def test_imports_point_downwards():
    upward = set()
    for file in SOURCE.rglob("*.py"):
        own = file.relative_to(SOURCE).parts[0].removesuffix(".py")
        upward |= {(file.name, part) for part in imported_parts(file) if part != own and RANK[part] >= RANK[own]}
    assert upward == {("drawable.py", "report")}  # how a graph draws itself in a notebook


def test_every_public_name_exists():
    assert all(getattr(graphkin, name).__name__ == name for name in graphkin.__all__)
