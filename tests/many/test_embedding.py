"""Embedding labels, on a model of a few words that the tests build."""

import json
import pickle
import shutil
import sys

import numpy as np
import pytest

import graphkin as gk
from graphkin.cli import run
from graphkin.labels import embedding
from graphkin.labels.embedding import Embedding

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")
pytest.importorskip("tokenizers")

WORDS = {"[UNK]": [0, 0, 1], "halt": [1, 0, 0], "stop": [0.8, 0.6, 0], "go": [-1, 0, 0], "now": [0, 1, 0]}
LABELS = ["halt", "stop", "stopNow", "STOP_NOW", "go", "", "?!", "\ud800", "now " * 5000]


@pytest.fixture
def model(tmp_path):
    folder, make = tmp_path / "Tiny", onnx.helper
    folder.mkdir()
    network = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["batch", "tokens"])],
        [make.make_tensor_value_info("states", onnx.TensorProto.FLOAT, ["batch", "tokens", 3])],
        [onnx.numpy_helper.from_array(np.array(list(WORDS.values()), np.float32), "table")],
    )
    onnx.save(make.make_model(network, opset_imports=[make.make_opsetid("", 17)], ir_version=8), folder / "model.onnx")
    words = {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(WORDS)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


@pytest.fixture
def encoded(monkeypatch):
    """Every label that a model has been run on."""
    labels, encode = [], embedding._Encoder.encode
    monkeypatch.setattr(embedding._Encoder, "encode", lambda self, label: labels.append(label) or encode(self, label))
    return labels


def state(label):
    return gk.Graph.from_dict({"name": label, "nodes": [{"id": label}], "edges": []})


def test_scores_are_scaled_cosines_of_the_mean_word(model):
    [scores] = Embedding(model).matrix(["halt"], ["halt", "Halt", "stop", "stopNow", "go", ""])
    assert scores == pytest.approx([1, 0.95, 0.95 * 0.8, 0.95 / 5**0.5, 0, 0], abs=1e-4)


def test_the_first_token_stands_for_the_text_where_the_model_says_so(model):
    (model / "1_Pooling").mkdir()
    (model / "1_Pooling" / "config.json").write_text('{"pooling_mode_cls_token": true}')
    assert Embedding(model).matrix(["halt"], ["stopNow"])[0, 0] == pytest.approx(0.95 * 0.8, abs=1e-4)


def test_scores_are_symmetric_and_independent_of_the_batch(model, encoded):
    scores = Embedding(model).matrix(LABELS, LABELS)
    assert (scores == scores.T).all() and (scores >= 0).all()
    assert ((scores >= 1) == np.eye(len(LABELS))).all()
    assert sorted(encoded) == sorted(LABELS)
    embedding._encoder.cache_clear()
    copy = pickle.loads(pickle.dumps(Embedding(model)))
    assert [[copy.matrix([x], [y])[0, 0] for y in LABELS] for x in LABELS] == scores.tolist()


def test_a_stored_library_keeps_its_vectors(model, encoded, tmp_path, capsys):
    machines, library, labels = tmp_path / "machines", str(tmp_path / "team.gkin"), f"embedding:{model}"
    machines.mkdir()
    for label in ("stop", "go", "now"):
        (machines / f"{label}.json").write_text(json.dumps(state(label).to_dict()))
    assert not run(["index", library, str(machines), "--labels", labels])
    embedding._encoder.cache_clear()
    encoded.clear()
    assert gk.Library(library).search(state("halt"), k=1, labels=labels)[0].name == "stop"
    assert set(encoded) - {""} == {"halt"}


def test_a_changed_model_does_not_get_the_old_vectors(model):
    before = Embedding(model).model
    (model / "model.onnx").write_bytes(b"another")
    embedding._encoder.cache_clear()
    assert Embedding(model).model != before
    with pytest.raises(gk.GraphkinError, match="does not load"):
        gk.compare(state("halt"), state("stop"), labels=Embedding(model))


def test_a_model_is_downloaded_only_once(model, tmp_path, monkeypatch):
    hub, snapshot, downloads = pytest.importorskip("huggingface_hub"), tmp_path / "0123abc", []
    cached = snapshot / "tokenizer.json"
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_: str(cached) if cached.exists() else None)
    monkeypatch.setattr(
        hub, "snapshot_download", lambda name, **_: downloads.append(name) or shutil.copytree(model, snapshot)
    )
    for _ in range(2):
        embedding._encoder.cache_clear()
        assert Embedding("team/tiny").model == "team/tiny@0123abc"
    assert downloads == ["team/tiny"]


def test_a_folder_without_a_model_and_a_missing_extra_are_named(model, tmp_path, monkeypatch):
    with pytest.raises(gk.GraphkinError, match=r"needs tokenizer\.json"):
        gk.compare(state("halt"), state("stop"), labels=f"embedding:{tmp_path}")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(gk.GraphkinError, match=r"graphkin\[embedding\]"):
        gk.compare(state("halt"), state("stop"), labels=Embedding(model))
