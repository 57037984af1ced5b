"""Our time beside each peer's, with the same number of threads on both sides."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import contenders
from benchmarks.common import image_case, panel, regression_tables, show
from benchmarks.embeddings import backbone_file
from benchmarks.resnet20 import model_file
from benchmarks.timing import cost_of, costs_in_turns, seconds_of
from labelsieve.local.backbones import SIZE
from labelsieve.threads import thread_count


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
    compare(ldnf, auto, images)
    grpc_overhead()
