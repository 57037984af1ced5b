"""Small made-up data whose wrong labels are known."""

import io

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw
from scipy.special import softmax

SHAPES = ["disc", "stripes"]


def table(rows=300, wrong=0, seed=0):
    """Features, labels, and which labels are wrong: the first `wrong`, each by far more than the scatter."""
    rng = np.random.default_rng(seed)
    features = rng.uniform(size=(rows, 3))
    labels = 10 * features[:, 0] + 4 * np.sin(3 * features[:, 1]) + rng.normal(0, 0.3, rows)
    labels[:wrong] += rng.choice([-1, 1], wrong) * rng.uniform(8, 15, wrong)
    return features, labels, np.arange(rows) < wrong


def predictions(rows=600, classes=3, wrong=0, strength=5.0, seed=0):
    """A calibrated model's probabilities, labels, and which labels are wrong."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    probabilities = softmax(strength * (strength * np.eye(classes)[labels] + rng.normal(size=(rows, classes))), axis=1)
    labels[:wrong] = (labels[:wrong] + rng.integers(1, classes, wrong)) % classes
    return probabilities, labels, np.arange(rows) < wrong


def blobs(rows=300, classes=3, columns=6, wrong=0, separation=7.0):
    """Features, labels and true labels. The first `wrong` rows carry the next class."""
    rng = np.random.default_rng(0)
    true = np.arange(rows) % classes
    features = separation * np.eye(classes, columns)[true] + rng.normal(size=(rows, columns))
    return features, np.where(np.arange(rows) < wrong, (true + 1) % classes, true), true


def picture(shape, size=(24, 24), seed=0):
    rng = np.random.default_rng(seed)
    image = Image.fromarray(rng.integers(0, 50, (size[1], size[0], 3), dtype=np.uint8))
    draw, colour = ImageDraw.Draw(image), tuple(rng.integers(150, 256, 3).tolist())
    if shape == "disc":
        draw.ellipse((size[0] // 6, size[1] // 6, size[0] * 5 // 6, size[1] * 5 // 6), colour)
    else:
        for top in range(rng.integers(3), size[1], 4):
            draw.rectangle((0, top, size[0], top + 1), colour)
    return image


def encoded(image, file_format="PNG", **options):
    content = io.BytesIO()
    image.save(content, file_format, **options)
    return content.getvalue()


def pictures(count=40, wrong=0, seed=0):
    """Encoded images of several sizes, labels, and which labels are wrong."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(16, 30, (count, 2)).tolist()
    images = [encoded(picture(SHAPES[row % 2], sizes[row], seed * count + row)) for row in range(count)]
    return images, [SHAPES[(row + (row < wrong)) % 2] for row in range(count)], np.arange(count) < wrong


def write_image_folder(folder, images, labels):
    names = [f"{label}/{row:03}.png" for row, label in enumerate(labels)]
    for name, image in zip(names, images, strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(image)
    return names


def slow_request(seed=0):
    """Work that takes far longer than a test waits, in a body too large for the small requests' lane."""
    features, labels, _ = table(55_000, seed=seed)
    return {"features": features, "labels": labels, "self_test": True}


QUICK_REQUEST = {"labels": [1.0, 5.0], "predictions": [1.0, 2.0], "method": "ldnf"}


def flights(rows=300):
    """The tenth arrives five hours too late."""
    rng = np.random.default_rng(0)
    departure = pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(365 * 24, size=rows), "h")
    miles = rng.integers(200, 2500, rows)
    duration = pd.to_timedelta((30 + miles / 8 + rng.normal(0, 8, rows)).round() + 300 * (np.arange(rows) == 9), "min")
    return pd.DataFrame({"departure": departure, "miles": miles, "arrival": departure + duration, "duration": duration})


TOPICS = {
    "billing": "invoice refund payment charge receipt bill subscription price",
    "delivery": "parcel courier package shipment postman delivery box order",
    "login": "password account login username sign-in profile email code",
}
TOPICS_IN_CHINESE = {
    "billing": "发票 退款 付款 账单",
    "delivery": "包裹 快递 送货 物流",
    "login": "密码 账号 登录 验证",
}


def tickets(rows=300, wrong=0, topics=TOPICS, space=" "):
    """Texts, labels, and which labels are wrong: the first `wrong`, which carry the next topic."""
    rng, names = np.random.default_rng(0), list(topics)
    openings = ["Please help with my", "I have a question on the", "Something is wrong with the", "Where is my"]
    texts = [
        space.join([rng.choice(openings), *rng.choice(topics[names[row % 3]].split(), 4), f"(day {rng.integers(99)})"])
        for row in range(rows)
    ]
    return texts, [names[(row + (row < wrong)) % 3] for row in range(rows)], np.arange(rows) < wrong


def tagged(rows=400, wrong=0):
    """Features, sets of tags and the true sets. An even wrong row lacks a tag, and an odd one has one too many."""
    rng = np.random.default_rng(0)
    has = rng.random((rows, 3)) < 0.5
    has[:wrong:2, 0], has[1:wrong:2, 1] = True, False
    true = [[*np.compress(row, ["cat", "car", "tree"]).tolist(), *["animal"] * int(row[0])] for row in has]
    given = [tags if row >= wrong else [*tags, "car"] if row % 2 else tags[:-1] for row, tags in enumerate(true)]
    return 6 * has + rng.normal(size=has.shape), given, true


def votes(items=150, accuracies=(0.9, 0.9, 0.85, 0.85, 0.8), shares=(0.6, 0.25, 0.15)):
    """A row for each vote, with the true class."""
    rng = np.random.default_rng(0)
    true = np.repeat(rng.choice(3, items, p=shares), len(accuracies))
    is_right = rng.random(len(true)) < np.tile(accuracies, items)
    given, names = np.where(is_right, true, (true + rng.integers(1, 3, len(true))) % 3), np.array(["cat", "dog", "fox"])
    keys = {"item": np.arange(len(true)) // len(accuracies), "annotator": list("ABCDEFGH"[: len(accuracies)]) * items}
    return pd.DataFrame(keys | {"label": names[given], "true": names[true]})
