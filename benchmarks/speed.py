"""Our time beside each peer's, with the same number of threads on both sides."""

import compileall
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

from benchmarks import contenders
from benchmarks.common import image_case, panel, regression_tables, show
from benchmarks.embeddings import backbone_file, encoded_texts, text_encoder_file
from benchmarks.resnet20 import model_file
from benchmarks.timing import cost_of, costs_in_turns, seconds_of
from labelsieve.local.backbones import SIZE
from labelsieve.threads import thread_count
from tests.support.programs import LABELSIEVE, ROOT


def cifar():
    """The images, their labels, and the ResNet20 that was trained on them."""
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, _ = image_case("cifar-aggregate", Path(scratch))
        order = np.random.default_rng(0).permutation(len(paths))
        return [paths[row].read_bytes() for row in order], labels[order], model_file("cifar-aggregate", paths, labels)


def protein_casp():
    return next((table.to_numpy(), labels) for name, table, labels in regression_tables() if name == "protein_casp")


def grpc_overhead():
    """It is smaller than the machine's swings, so the two calls alternate and each pair gives a ratio."""
    table = protein_casp()
    with contenders.in_process(*table, "ldnf") as direct, contenders.over_grpc(*table, "ldnf") as remote:
        ratio = np.median([seconds_of(remote) / seconds_of(direct) for _ in range(25)])
    print(f"\nOver gRPC, `ldnf` on protein_casp takes {ratio - 1:.0%} longer than in-process.")


def ldnf():
    protein = protein_casp()
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(18_424, 512)), rng.normal(size=18_424)
    ways = (contenders.in_process, contenders.over_rest)
    plain, ours, rest = costs_in_turns(
        (contenders.plain_ldnf, *protein), *((way, *protein, "ldnf") for way in ways), turns=3, repeats=3
    )
    yield "`ldnf`, protein_casp", "scikit-learn", ours, plain
    yield "`ldnf` over REST, protein_casp", "scikit-learn, in-process", rest, plain
    ours, plain = costs_in_turns((contenders.in_process, *wide, "ldnf"), (contenders.plain_ldnf, *wide), turns=2)
    yield "`ldnf`, 18,424 rows of 512", "scikit-learn", ours, plain


def auto():
    # Every seventh case gives nine of the ten tables, and each kind of noise.
    tables = [(case.features, case.labels) for case in panel("regression_cases").cases()][::7]
    ours, theirs = cost_of(contenders.auto_on, tables), cost_of(contenders.cleanlab_on, tables)
    yield f"`auto`, {len(tables)} cases of the panel", "cleanlab with boosting", ours, theirs
    hit, miss = (cost_of(contenders.auto_with_redis, tables, is_hit) for is_hit in (True, False))
    yield "the same over gRPC, Redis hits", "misses", hit, miss


def banking():
    """As embeddings, and as texts."""
    frame = panel("text_and_tag_cases").text_case("banking-10")
    texts, labels = frame.text.tolist(), frame.label.tolist()
    return {"labels": labels, "features": encoded_texts(texts).values}, (texts, labels)


def texts():
    _, (texts, labels) = banking()
    ours = contenders.detection, {"labels": labels, "texts": texts, "model": text_encoder_file()}
    theirs = contenders.eager_texts, texts, labels
    yield "5,000 texts in 77 classes", "eager torch, then the same", *costs_in_turns(ours, theirs, turns=2)


def classes():
    rng = np.random.default_rng(1)

    def with_labels(true, **evidence):
        return {"labels": np.where(rng.random(len(true)) < 0.1, rng.permutation(true), true), **evidence}

    def own(rows, count):
        true, logits = rng.integers(count, size=rows), rng.normal(0, 1.5, (rows, count)).astype(np.float32)
        logits[np.arange(rows), true] += 3 + 1.3 * np.log(count)
        return with_labels(true, probabilities=softmax(logits, axis=1))

    def clustered(rows, columns, count, spread):
        true, centres = rng.integers(count, size=rows), rng.normal(0, spread, (count, columns))
        return with_labels(true, features=centres[true] + rng.normal(size=(rows, columns)))

    for work, peer, request in (
        ("own probabilities, 1,000,000 of 10", "cleanlab", own(1_000_000, 10)),
        ("own probabilities, 50,000 of 1,000", "cleanlab", own(50_000, 1000)),
        ("5 classes, 50,000 rows of 20", "cleanlab with LightGBM", clustered(50_000, 20, 5, 0.6)),
        ("77 classes, 5,000 embeddings", "cleanlab with logistic regression", banking()[0]),
    ):
        yield (
            work,
            peer,
            *costs_in_turns((contenders.detection, request), (contenders.cleanlab_detection, request), turns=2),
        )


def start_up():
    for folder in ("models", "service"):  # as pip did the peer's
        compileall.compile_dir(ROOT / folder, quiet=1)
    ours = contenders.process, LABELSIEVE, "check", ROOT / "examples/flats.csv", "--label", "price"
    theirs = contenders.process, sys.executable, "-c", "import cleanlab"
    yield "`check` on 40 rows", "`import cleanlab`", *costs_in_turns(ours, theirs, turns=2, repeats=2)


def images():
    contents, labels, model = cifar()
    ours, theirs = costs_in_turns(
        (contenders.images_over_grpc, model, contents[:2048], labels[:2048]),
        (contenders.eager_resnet20, model, contents[:2048]),
        turns=2,
        repeats=2,
    )
    yield "ResNet20 over gRPC, 2,048 PNGs", "eager torch", ours, theirs
    theirs = cost_of(contenders.eager_backbone, backbone_file(SIZE), contents[:128], repeats=2)
    for precision in ("float32", "int8"):
        ours = cost_of(contenders.embeddings, backbone_file(SIZE, precision == "int8"), contents[:128], repeats=2)
        yield f"DINOv2-small in {precision}, 128 PNGs", "`transformers`", ours, theirs


def compare(*groups):
    rows = {
        work: {
            "against": peer,
            "seconds": f"{ours.seconds:.3g} / {theirs.seconds:.3g}",
            "times as fast": theirs.seconds / ours.seconds,
            "peak MiB": f"{ours.peak_mb:,.0f} / {theirs.peak_mb:,.0f}",
        }
        for group in groups
        for work, peer, ours, theirs in group()
    }
    show(f"Speed on {thread_count()} thread(s): ours / theirs", pd.DataFrame(rows).T.rename_axis("work"), digits=2)


def run():
    compare(ldnf, auto, classes, texts, start_up, images)
    grpc_overhead()
