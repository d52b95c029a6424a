"""Similarity of concepts in a DAG, such as an ontology, a thesaurus or WordNet.

`readers` turn files into a `taxonomy`; `ancestry` walks it; `tables` hold what each concept inherits; `measures`
compare their rows; and `model.Concepts` is the front that takes names.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphkin.concepts.model import Concepts

__all__ = ["Concepts"]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line can show its help without SciPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from graphkin.concepts.model import Concepts

    return Concepts
