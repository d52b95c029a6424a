"""Similarity of labels by meaning, from a sentence-embedding model in the ONNX format."""

import json
import logging
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from graphkin.errors import OptionError
from graphkin.labels.texts import equality_matrix
from graphkin.labels.words import SAME_WORDS, split_words

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 128

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_BLOCK = 2048  # labels of a library that are unpacked at once
_UNIT = 32767  # the length of a stored vector
_SPACE_INSIDE_CJK = re.compile("(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")


class Embedding:
    """The cosine of two labels' embeddings, 0 where it is negative, and scaled so that only equal text scores 1.

    `model` is a folder, or the name of a model on Hugging Face, which is downloaded the first time it is needed. Either
    holds `tokenizer.json` and `onnx/model.onnx` or `model.onnx`.

    A pair of labels always gets exactly the same score: each label is encoded alone, and kept as whole numbers, whose
    products do not depend on the order in which they are summed.
    """

    def __init__(self, model: str | os.PathLike[str] = DEFAULT_MODEL) -> None:
        self.source = os.path.abspath(model) if os.path.isdir(model) else os.fspath(model)

    def __repr__(self) -> str:
        return f"Embedding({self.source!r})"

    @property
    def model(self) -> str:
        """Names the model and its version. Vectors stored under another name are not comparable."""
        return _encoder(self.source).version

    @property
    def vectors(self) -> dict[str, bytes]:
        """Every label that this process has encoded with the model. Add stored ones to spare encoding them again."""
        return _encoder(self.source).vectors

    def encode(self, labels: Iterable[str]) -> None:
        """Add the labels to `vectors`. The model is loaded only if one is missing."""
        encoder = _encoder(self.source)
        for label in labels:
            if label not in encoder.vectors:
                encoder.vectors[label] = encoder.encode(label)

    def matrix(self, rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
        """The similarity of every label in `rows` with every label in `columns`."""
        if not rows or not columns:
            return np.zeros((len(rows), len(columns)))
        left, scores = self._stacked(rows), np.empty((len(rows), len(columns)))
        for start in range(0, len(columns), _BLOCK):
            scores[:, start : start + _BLOCK] = left @ self._stacked(columns[start : start + _BLOCK]).T
        scores *= SAME_WORDS / _UNIT**2
        scores.clip(0.0, SAME_WORDS, out=scores)
        scores[np.array([not label for label in rows])] = 0.0
        scores[:, np.array([not label for label in columns])] = 0.0
        scores[equality_matrix(rows, columns)] = 1.0
        return scores

    def _stacked(self, labels: Sequence[str]) -> np.ndarray:
        self.encode(labels)
        packed = b"".join(map(self.vectors.__getitem__, labels))
        return np.frombuffer(packed, "<i2").reshape(len(labels), -1).astype(np.float64)


class _Encoder:
    """One model's files, and the vectors that it has made."""

    def __init__(self, source: str) -> None:
        self.source = source
        local = os.path.isdir(source)
        self.folder = Path(source) if local else _fetch(source)
        network = _network_in(self.folder)
        if network is None:
            raise OptionError(f"{source}: an embedding model needs {_TOKENIZER} and {' or '.join(_NETWORKS)}")
        self.network = network
        status = network.stat()
        self.version = f"{source}@{f'{status.st_size}-{status.st_mtime_ns}' if local else self.folder.name}"
        self.vectors: dict[str, bytes] = {}

    @cached_property
    def _loaded(self) -> tuple[Any, Any, bool]:
        """The tokenizer, the network, and whether the first token stands for the text."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime, tokenizers = _require("onnxruntime"), _require("tokenizers")
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = 1  # the same sums on any number of cores
        pooling = self.folder / _POOLING
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(self.folder / _TOKENIZER)).compile()
            return (
                partial(tokenizer.encode, padding=None, truncation=tokenizers.Truncation(MOST_TOKENS)),
                runtime.InferenceSession(self.network, settings, providers=["CPUExecutionProvider"]),
                pooling.is_file() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token", False),
            )
        except Exception as error:  # both libraries raise plain Exception
            raise OptionError(f"{self.source}: the embedding model does not load: {_first_line(error)}") from error

    def encode(self, label: str) -> bytes:
        tokenize, network, first_token = self._loaded
        text = _SPACE_INSIDE_CJK.sub("", " ".join(split_words(label))) or label.encode(errors="replace").decode()
        ids = np.array([list(tokenize(text).ids) or [0]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = network.run(None, {wanted.name: given[wanted.name] for wanted in network.get_inputs()})[0][0]
        if states.ndim == 2:
            states = states[0] if first_token else states.mean(axis=0, dtype=np.float64)
        return np.rint(states * (_UNIT / (np.linalg.norm(states) or 1.0))).clip(-_UNIT, _UNIT).astype("<i2").tobytes()


_encoder = cache(_Encoder)


def _network_in(folder: Path) -> Path | None:
    """The model's ONNX file, if the folder holds a whole model."""
    networks = [folder / name for name in _NETWORKS if (folder / name).is_file()]
    return networks[0] if networks and (folder / _TOKENIZER).is_file() else None


def _fetch(name: str) -> Path:
    """The folder of a model from Hugging Face. No connection is opened if it was downloaded before."""
    hub = _require("huggingface_hub")
    try:
        known = hub.try_to_load_from_cache(name, _TOKENIZER)
        if isinstance(known, str) and _network_in(Path(known).parent):
            return Path(known).parent
        logging.getLogger("graphkin").info("downloading the embedding model %s from Hugging Face", name)
        return Path(hub.snapshot_download(name, allow_patterns=[_TOKENIZER, _POOLING, *_NETWORKS]))
    except Exception as error:  # the client's errors have no common base
        raise OptionError(
            f"the embedding model {name!r} is not a folder, and cannot be had from Hugging Face: {_first_line(error)}"
        ) from error


def _require(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise OptionError(f"embedding labels need {module}: pip install 'graphkin[embedding]'") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
