"""What embedding labels add to retrieval, within a language and across languages, and what they cost.

python -m benchmarks.embedding [--quick] [--data FOLDER] [--model NAME_OR_FOLDER ...]

Models that are not folders are downloaded. The workflows all have one shape, so only their labels tell them apart; they
are model-labelled. FOLDER holds `machines/`, with real files and their `groups.tsv`.
"""

import argparse
import csv
import time
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np

import graphkin as gk
from graphkin.evaluation.metrics import retrieval
from graphkin.labels import label_similarity
from graphkin.labels.embedding import DEFAULT_MODEL, Embedding

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FORMATS = ("btcpp", "bpmn", "scxml")


def workflows() -> dict[str, list[list[str]]]:
    """The steps of every workflow, in each wording."""
    _, *lines = Path(__file__).with_name("embedding_workflows.tsv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(lines, delimiter="\t"))
    return {wording: [row[wording].split("; ") for row in rows] for wording in list(rows[0])[1:]}


def chain(steps: list[str]) -> gk.Graph:
    return gk.Graph(tuple(gk.Node(step, step) for step in steps), tuple(gk.Edge(*ends) for ends in pairwise(steps)))


def precision(scores: np.ndarray, relevant: np.ndarray) -> float:
    return float(np.mean([retrieval(*rows).precision_at_1 for rows in zip(scores, relevant, strict=True)]))


def other_wordings(choices: dict[str, str]) -> None:
    (_, originals), *others = workflows().items()
    steps = [step for workflow in originals for step in workflow]
    print(
        f"Precision at 1 in finding the original among {len(originals)} workflows (and among their {len(steps)} steps)"
    )
    print(f"{'labels':40}", *(f"{wording:>12}" for wording, _ in others))
    for name, labels in choices.items():
        cells = []
        for _, queries in others:
            whole = [[gk.compare(chain(q), chain(x), labels=labels).similarity for x in originals] for q in queries]
            single = label_similarity(labels).matrix([step for query in queries for step in query], steps)
            same_step = np.array(steps)[:, None] == np.array(steps)
            cells.append(
                f"{precision(np.array(whole), np.eye(len(originals))):.2f} ({precision(single, same_step):.2f})"
            )
        print(f"{name:40}", *(f"{cell:>12}" for cell in cells), flush=True)


def real_groups(folder: Path, choices: dict[str, str], max_nodes: int) -> None:
    warnings.simplefilter("ignore")
    library = gk.Library([graph for name in FORMATS for graph in gk.read_all(folder, format=name)])
    print(f"\nMAP on groups of real files of up to {max_nodes} nodes")
    print(f"{'labels':40}", *(f"{name:>14}" for name in FORMATS))
    for name, labels in choices.items():
        rows = gk.evaluate_groups(library, folder / "groups.tsv", labels=labels, max_nodes=max_nodes, budget=300)
        found = {row.format: row.mean_average_precision for row in rows if row.measure == "default"}
        print(f"{name:40}", *(f"{found[format]:14.3f}" for format in FORMATS), flush=True)


def cost(model: str) -> None:
    embedding = Embedding(model)
    _ = embedding.model  # any download happens here
    started = time.process_time()
    embedding.encode(["first"])
    loaded, steps = time.process_time(), {step for workflow in workflows()["original"] for step in workflow}
    embedding.encode(steps)
    each = (time.process_time() - loaded) / len(steps)
    print(f"{Path(model).name}: loads in {loaded - started:.2f} s, and encodes a label in {each * 1e3:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", action="append", help=f"by default {DEFAULT_MODEL} and {MULTILINGUAL}")
    args = parser.parse_args()
    models = args.model or ([DEFAULT_MODEL] if args.quick else [DEFAULT_MODEL, MULTILINGUAL])
    for model in models:
        cost(model)
    choices = {"words": "words"} | {Path(model).name: f"embedding:{model}" for model in models}
    other_wordings(choices)
    if args.data:
        real_groups(args.data / "machines", choices, 15 if args.quick else 60)


if __name__ == "__main__":
    main()
