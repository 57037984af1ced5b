"""One job for each feature, at any size. The tables are made up. Only that of tags had a say in a constant."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from PIL import Image
from scipy.special import softmax
from sklearn.datasets import make_blobs, make_classification, make_friedman1, make_multilabel_classification

from benchmarks import annotators, contenders, tags
from benchmarks.common import data_folder, flipped, panel
from benchmarks.embeddings import backbone_file, text_encoder_file
from benchmarks.numeric_labels import boosted_trees, cleanlab_issues
from labelsieve.local.backbones import SIZE
from tests.support.samples import encoded


@dataclass(frozen=True)
class Job:
    """`table` and `options` say the same as `request`, as a file. A job that no file can hold has none."""

    operation: str
    request: dict
    table: pd.DataFrame | None = None
    options: dict = field(default_factory=dict)
    peer: Callable | None = None


def on_a_table(operation, features, labels, peer=None, **options):
    table = pd.DataFrame(features).add_prefix("x").assign(label=labels)
    return Job(operation, {"features": features, "labels": labels, **options}, table, options, peer)


def numbers(rows, **options):
    features, true = make_friedman1(rows, 12, noise=0.5, random_state=3)
    labels = np.where(np.arange(rows) % 25, true, 10 * true)
    peer = partial(cleanlab_issues, boosted_trees(), features, labels)
    return on_a_table("filter_regression", features, labels, peer, **options)


def ldnf(rows):
    job = numbers(rows, method="ldnf")
    return Job(
        **vars(job) | {"peer": partial(contenders.plain_ldnf_of, job.request["features"], job.request["labels"])}
    )


def with_sources(rows):
    job, sites = numbers(rows), np.array(list("abcdef"))[np.arange(rows) % 6]
    return Job(job.operation, job.request | {"sources": sites}, job.table.assign(site=sites), {"source": "site"})


def against_a_reference(rows):
    job = numbers(rows)
    return Job(job.operation, job.request | {"reference": np.arange(rows) >= rows // 10})


def classes(rows):
    features, labels = make_classification(rows, 16, n_informative=8, n_classes=4, flip_y=0.08, random_state=3)
    peer = partial(contenders.cleanlab_flags, {"features": features, "labels": labels})
    return on_a_table("detect_label_noise", features, labels, peer)


def embeddings(rows):
    features, true = make_blobs(rows, 256, centers=20, cluster_std=25, random_state=3)
    features = (features / np.linalg.norm(features, axis=1, keepdims=True)).astype(np.float32)
    labels = flipped(true, 0.08, False, np.random.default_rng(3))
    peer = partial(contenders.cleanlab_flags, {"features": features, "labels": labels})
    return on_a_table("detect_label_noise", features, labels, peer)


def probabilities(rows):
    rng = np.random.default_rng(3)
    true = rng.integers(20, size=rows)
    found, labels = softmax(rng.gumbel(size=(rows, 20)) + 6 * np.eye(20)[true], axis=1), flipped(true, 0.08, False, rng)
    peer = partial(find_label_issues, labels, found, n_jobs=1)
    return Job("detect_label_noise", {"labels": labels, "probabilities": found}, peer=peer)


def tag_sets(rows):
    features, marks = make_multilabel_classification(rows, 30, n_classes=8, allow_unlabeled=False, random_state=3)
    labels = [[f"tag{at}" for at in np.flatnonzero(row)] for row in marks]
    table = pd.DataFrame(features).add_prefix("x").assign(label=list(map("|".join, labels)))
    peer = partial(tags.with_cleanlab, features, pd.DataFrame(marks))
    return Job("detect_label_noise", {"features": features, "labels": labels}, table, {"tags": "|"}, peer)


def votes(rows):
    rng, items = np.random.default_rng(3), np.arange(rows) // 5
    labels = flipped(rng.integers(4, size=rows)[items], 0.25, False, rng)
    table = pd.DataFrame({"item": items, "worker": (7 * items + np.arange(rows) % 5) % 30, "label": labels})
    request = {"labels": labels, "items": items, "sources": table.worker.to_numpy()}
    peer = partial(annotators.with_crowdlab, table, None)
    return Job("detect_label_noise", request, table, {"item": "item", "source": "worker"}, peer)


def texts(rows):
    table = panel("text_and_tag_cases").text_case("questions-rules").head(rows)[["text", "label"]]
    request = {"labels": table.label.tolist(), "texts": table.text.tolist(), "model": text_encoder_file()}
    peer = partial(contenders.eager_text_flags, contenders.eager_encoder(), request["texts"], request["labels"])
    return Job("detect_label_noise", request, table, {"text": "text", "model": request["model"]}, peer)


def images(rows):
    with np.load(data_folder() / "data" / "images" / "cifar10n_10k.npz") as data:
        pixels, labels = data["images"][-rows:], data["random1"][-rows:]
    files = [encoded(Image.fromarray(one), "JPEG") for one in pixels]
    request = {"labels": labels, "images": files, "model": backbone_file(SIZE, int8=True)}
    table = pd.DataFrame({"image": request["images"], "label": labels})
    peer = partial(contenders.eager_image_flags, contenders.eager_dino(), request)
    return Job("detect_label_noise", request, table, {"model": request["model"]}, peer)


# The rows of a small job and of a large one.
JOBS = {
    numbers: (300, 20_000),
    ldnf: (300, 100_000),
    with_sources: (300, 10_000),
    against_a_reference: (300, 10_000),
    classes: (300, 60_000),
    embeddings: (300, 20_000),
    probabilities: (1000, 300_000),
    tag_sets: (300, 10_000),
    votes: (1000, 100_000),
    texts: (200, 3000),
    images: (100, 500),
}
