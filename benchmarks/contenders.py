"""Each piece of work that is timed: ours and the peers'. Imports are late, so each pays for its own alone."""

import subprocess
from contextlib import contextmanager

import numpy as np
import orjson

from benchmarks.timing import uncached_service
from labelsieve import ImageModel, TextModel, detect_label_noise, embed_images, filter_regression
from labelsieve.threads import thread_count
from labelsieve_client import Client
from tests.support.programs import Redis, Service


def plain_ldnf_of(features, labels):
    """LDNF's estimate as one would write it on scikit-learn. Ours also checks the input and makes the cut."""
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.preprocessing import minmax_scale

    points, parts = minmax_scale(features), np.array_split(np.random.default_rng(0).permutation(len(labels)), 5)
    models = (KNeighborsRegressor(3, n_jobs=thread_count()).fit(points[part], labels[part]) for part in parts)
    predictions = np.array([model.predict(points) for model in models])
    return labels - (predictions.min(axis=0) + predictions.max(axis=0)) / 2


@contextmanager
def plain_ldnf(features, labels):
    plain_ldnf_of(features[:50], labels[:50])  # loads the modules
    yield lambda: plain_ldnf_of(features, labels)


@contextmanager
def in_process(features, labels, method):
    yield lambda: filter_regression(features, labels, method=method)


@contextmanager
def over_rest(features, labels, method):
    """The caller's writing and reading of the JSON are included."""

    def work():
        body = {"features": np.ascontiguousarray(features), "labels": labels, "method": method}
        answer = service.http.post(
            "/v1/filter-regression", content=orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
        )
        return orjson.loads(answer.raise_for_status().content)

    with uncached_service() as service:
        yield work


@contextmanager
def over_grpc(features, labels, method):
    with uncached_service() as service, Client(service.target) as client:
        yield lambda: client.filter_regression(features, labels, method=method)


@contextmanager
def auto_with_redis(tables, is_hit):
    def work():
        if not is_hit:
            redis.client.flushall()
        assert all(client.filter_regression(*table).cached == is_hit for table in tables)

    with Redis() as redis, Service("--redis-url", redis.url) as service, Client(service.target) as client:
        for table in tables if is_hit else []:
            client.filter_regression(*table)
        yield work


@contextmanager
def auto_on(tables):
    yield lambda: [filter_regression(*table) for table in tables]


@contextmanager
def cleanlab_on(tables):
    from benchmarks.numeric_labels import boosted_trees, cleanlab_issues

    yield lambda: [cleanlab_issues(boosted_trees(), *table) for table in tables]


@contextmanager
def detection(request):
    request = request | ({"model": TextModel(request["model"])} if "model" in request else {})
    detect_label_noise(["a", "b"] * 5, texts=list("abcdefghij"))  # loads the modules
    yield lambda: detect_label_noise(**request)


def cleanlab_flags(request):
    """With features, after five folds of default LightGBM or, for embeddings, of logistic regression."""
    from cleanlab.filter import find_label_issues
    from lightgbm import LGBMClassifier
    from sklearn.model_selection import cross_val_predict

    from benchmarks.texts import logistic_probabilities

    features, probabilities, labels = request.get("features"), request.get("probabilities"), request["labels"]
    if features is not None and features.shape[1] > 100:
        probabilities = logistic_probabilities(features, labels := np.unique(labels, return_inverse=True)[1])
    elif features is not None:
        trees = LGBMClassifier(verbose=-1, n_jobs=thread_count())
        probabilities = cross_val_predict(trees, features, labels, cv=5, method="predict_proba")
    return find_label_issues(labels, probabilities, n_jobs=1)


@contextmanager
def cleanlab_detection(request):
    cleanlab_flags({"labels": np.array([0, 1] * 5), "probabilities": np.eye(2)[[0, 1] * 5]})  # loads the modules
    yield lambda: cleanlab_flags(request)


def eager_encoder():
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(thread_count())
    return [kind.from_pretrained("sentence-transformers/all-MiniLM-L6-v2") for kind in (AutoTokenizer, AutoModel)]


def eager_text_flags(encoder, texts, labels):
    """As sentence-transformers embeds: in batches of 32 texts of like length."""
    import torch

    (tokenizer, network), vectors = encoder, np.empty((len(texts), encoder[1].config.hidden_size), np.float32)
    for rows in np.array_split(np.argsort(list(map(len, texts))), -(-len(texts) // 32)):
        batch = tokenizer([texts[row] for row in rows], padding=True, truncation=True, return_tensors="pt")
        with torch.inference_mode():
            sums = (network(**batch).last_hidden_state * batch.attention_mask[:, :, None]).sum(dim=1)
        vectors[rows] = torch.nn.functional.normalize(sums).numpy()
    return cleanlab_flags({"labels": labels, "features": vectors})


@contextmanager
def eager_texts(texts, labels):
    encoder = eager_encoder()
    yield lambda: eager_text_flags(encoder, texts, labels)


@contextmanager
def process(*command):
    yield lambda: subprocess.run(command, check=True, capture_output=True)


def _resnet20():
    """Untrained, which is as fast. Like every model of the auto recipe, it also scores each image's mirror image."""
    from labelsieve.training.learner import Scorer
    from labelsieve.training.resnet20 import ResNet20

    return Scorer(ResNet20(10, per_image_statistics=False), flips=True).eval()


@contextmanager
def eager(network, preprocessing, images):
    import torch

    torch.set_num_threads(thread_count())
    decoded = torch.from_numpy(preprocessing.normalised(np.array([preprocessing.pixels_of(one) for one in images])))
    with torch.inference_mode():
        yield lambda: [network(batch) for batch in decoded.split(64)]


def eager_resnet20(model, images):
    return eager(_resnet20(), ImageModel(model).card.preprocessing, images)


def eager_dino():
    from transformers import AutoModel

    network = AutoModel.from_pretrained("facebook/dinov2-small").eval()
    return lambda batch: network(batch).pooler_output


def eager_backbone(model, images):
    return eager(eager_dino(), ImageModel(model).card.preprocessing, images)


def eager_image_flags(network, request):
    with eager(network, ImageModel(request["model"]).card.preprocessing, request["images"]) as embed:
        vectors = np.vstack(embed())
    features = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return cleanlab_flags({"labels": request["labels"], "features": features})


@contextmanager
def images_over_grpc(model, images, labels):
    with uncached_service("--model-dir", model.parent) as service, Client(service.target) as client:
        client.detect_label_noise(labels[:50], images=images[:50], model=model.stem)  # loads the model
        yield lambda: client.detect_label_noise(labels, images=images, model=model.stem)


@contextmanager
def embeddings(model, images):
    loaded = ImageModel(model)
    yield lambda: embed_images(images, loaded)
