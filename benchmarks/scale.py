"""Time and peak memory as the input grows."""

import numpy as np
import pandas as pd

from benchmarks import contenders, jobs
from benchmarks.common import flipped, save_plot, show, subplots
from benchmarks.embeddings import backbone_file
from benchmarks.interfaces import with_model
from benchmarks.speed import cifar
from benchmarks.timing import cost_of
from labelsieve.local.backbones import SIZE

ROWS, IMAGES = (10_000, 100_000, 1_000_000), (1000, 10_000)


def _columns(rows, rng):
    """20 that mix five hidden ones, as measurements do; and the hidden ones."""
    hidden = rng.normal(size=(rows, 5))
    return hidden @ np.random.default_rng(1).normal(size=(5, 20)) + rng.normal(0, 0.05, (rows, 20)), hidden


def table(rows, seed=0):
    """A twentieth of the labels are wrong."""
    features, hidden = _columns(rows, rng := np.random.default_rng(seed))
    labels = hidden[:, 0] + np.sin(2 * hidden[:, 1]) + hidden[:, 2] * hidden[:, 3] + rng.normal(0, 0.2, rows)
    return features, labels + (rng.random(rows) < 0.05) * rng.normal(0, 5, rows)


def class_table(rows, seed=0):
    features, hidden = _columns(rows, rng := np.random.default_rng(seed))
    return features, np.array(list("abcde"))[flipped(hidden.argmax(axis=1), 0.05, False, rng)]


def other_defaults():
    """In-process, so each memory figure includes the libraries and the input."""
    makers = {jobs.classes: 10_000, jobs.embeddings: 3000, jobs.probabilities: 100_000, jobs.tag_sets: 6000}
    makers |= {jobs.votes: 30_000, jobs.texts: 500}
    figures = {}
    for make, rows in makers.items():
        requests = (with_model(make(count).request, str) for count in (rows, 10 * rows))
        small, large = (cost_of(contenders.detection, request) for request in requests)
        figures[make.__name__.replace("_", " "), f"{rows:,}"] = {
            "seconds": f"{small.seconds:.3g} / {large.seconds:.3g}",
            "growth": large.seconds / small.seconds,
            "peak MiB": f"{small.peak_mb:,.0f} / {large.peak_mb:,.0f}",
        }
    show("Ten times the rows", pd.DataFrame(figures).T.rename_axis(["job", "rows"]), digits=1)


def costs():
    for method in ("auto", "ldnf"):
        for rows in ROWS:
            yield "rows", method, rows, cost_of(contenders.over_grpc, *table(rows), method, repeats=1 + (rows < 10**5))
    images, labels, resnet20 = cifar()
    for name, model in {"ResNet20": resnet20, "DINOv2-small, int8": backbone_file(SIZE, int8=True)}.items():
        for count in IMAGES:
            yield "images", name, count, cost_of(contenders.images_over_grpc, model, images[:count], labels[:count])


def run():
    rows = [{"unit": unit, "method": name, "size": size, **vars(cost)} for unit, name, size, cost in costs()]
    figures = pd.DataFrame(rows)
    figures["growth"] = figures.seconds / figures.groupby("method").seconds.shift()
    show("Scale, over gRPC", figures.set_index("method").astype({"peak_mb": int}), digits=2)
    plot(figures)
    other_defaults()


def plot(figures):
    figure, (time, memory) = subplots(2)
    figure.set_figwidth(10)
    for (name, unit), line in figures.groupby(["method", "unit"], sort=False):
        [drawn] = time.loglog(line["size"], line.seconds, "o-", label=f"{name} ({unit})", markersize=4)
        time.loglog(line["size"], line["size"] * line.seconds.iloc[0] / line["size"].iloc[0], ":", c=drawn.get_color())
        memory.semilogx(line["size"], line.peak_mb, "o-", label=f"{name} ({unit})", markersize=4)
    time.set(title="Time (dotted: in proportion)", xlabel="rows or images", ylabel="seconds")
    memory.set(title="The service's peak memory", xlabel="rows or images", ylabel="MiB", ylim=(0, None))
    memory.legend(fontsize=8, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    save_plot(figure, "scale")
