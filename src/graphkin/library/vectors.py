"""Keeping the embeddings of a stored library's labels, so that each is encoded only once."""

import os
from typing import Any

from graphkin.labels import label_similarity
from graphkin.library.pack import STORED_MODE
from graphkin.library.shelf import Shelf
from graphkin.library.store import Store, reading
from graphkin.measures.content import TEXT


def load_vectors(paths: list[str], labels: Any) -> None:
    """If labels are compared by an embedding, give it the vectors that these libraries hold."""
    if embedding := _embedding(labels):
        for path in filter(os.path.exists, paths):
            with reading(path) as store:
                embedding.vectors.update(store.vectors(embedding.model))


def save_vectors(store: Store, shelf: Shelf, labels: Any) -> None:
    """If labels are compared by an embedding, store the vectors of just the texts on the shelf."""
    if embedding := _embedding(labels):
        pack, stored = shelf.pack(STORED_MODE), store.vectors(embedding.model)
        contents = [*pack.node_classes.contents, *pack.edge_classes.contents]
        texts = {content.label for content in contents}
        texts |= {value.text for content in contents for value in content.attributes if value.type == TEXT}
        texts = {text for text in texts if text == text.encode(errors="ignore").decode()}  # SQLite takes only Unicode
        embedding.vectors.update(stored)
        embedding.encode(texts)
        if texts != stored.keys():
            store.set_vectors(embedding.model, {text: embedding.vectors[text] for text in sorted(texts)})


def _embedding(labels: Any) -> Any:
    embedding = label_similarity(labels) if isinstance(labels, str) else labels
    return embedding if hasattr(embedding, "vectors") else None
