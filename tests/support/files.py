"""Made-up files, and reading them."""

import io
import json

import numpy as np
import pandas as pd
from PIL import Image

from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_content
from labelsieve.limits import LIBRARY_LIMITS
from tests.support import samples


def read(content, label="price", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_content(content, label, TableOptions(**options), LIBRARY_LIMITS).table


def assumed(part):
    return " ".join(notice.message for notice in part.assumed)


def written(write, *arguments, **options):
    """What a function writes to the file that is its last argument."""
    write(*arguments, content := io.BytesIO(), **options)
    return content.getvalue()


def flats(rows=40):
    """The tenth price is ten times too high."""
    rng = np.random.default_rng(0)
    area, rooms = rng.uniform(30, 150, rows).round(1), rng.integers(1, 6, rows)
    price = (18 * area + 60 * rooms + rng.normal(0, 30, rows)).round(1) * np.where(np.arange(rows) == 9, 10, 1)
    towns = rng.choice(["North", "South", "Harbour"], rows)
    return pd.DataFrame({"town": towns, "area": area, "rooms": rooms, "price": price.round(1)})


def without(table, *rows):
    """The file again, less those rows of data, counted from 0."""
    return table.file.grid.only(~np.isin(np.arange(table.file.rows), rows))


def write_detection_set(folder, crops, labels, boxes_a_picture=4):
    """Pastes the crops side by side, and describes the pictures both in boxes.json and in labels/ with data.yaml."""
    classes, images, annotations = sorted(set(labels)), [], []
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True)
    for number, start in enumerate(range(0, len(crops), boxes_a_picture)):
        parts = [Image.open(io.BytesIO(crop)) for crop in crops[start : start + boxes_a_picture]]
        width, height = sum(part.width + 8 for part in parts), max(part.height for part in parts) + 8
        picture, left, lines = Image.new("RGB", (width, height), "grey"), 4, []
        for row, part in enumerate(parts, start):
            picture.paste(part, (left, 4))
            kind, (across, down) = classes.index(labels[row]), part.size
            box = {"id": 100 + row, "image_id": number, "category_id": kind + 1, "bbox": [left, 4, across, down]}
            annotations.append(box)
            shares = (left + across / 2) / width, (4 + down / 2) / height, across / width, down / height
            lines.append(f"{kind} " + " ".join(f"{share:.6f}" for share in shares) + "\n")
            left += across + 8
        (folder / "images" / f"{number:04}.png").write_bytes(samples.encoded(picture))
        (folder / "labels" / f"{number:04}.txt").write_text("".join(lines))
        images.append({"id": number, "file_name": f"{number:04}.png", "width": width, "height": height})
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
    (folder / "data.yaml").write_text(f"names: {classes}\n")
    content = {"info": {"note": "kept"}, "images": images, "categories": categories, "annotations": annotations}
    (folder / "boxes.json").write_text(json.dumps(content, indent=1))
