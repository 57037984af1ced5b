import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from labelsieve import InputError
from labelsieve.data.images import content_of
from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_image_set
from tests.support import samples
from tests.support.files import assumed, read

IMAGES, LABELS, _ = samples.pictures(12)
EXPECTED = dict(zip(IMAGES, LABELS, strict=True))


def write(folder, name_of):
    names = [name_of(row, label) for row, label in enumerate(LABELS)]
    for name, image in zip(names, IMAGES, strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(image)
    return names


def labels_by_content(images):
    return dict(zip(map(content_of, images.sources), images.labels, strict=True))


FOLDERS = {
    "nested": lambda row, label: f"{label}/day{row % 3}/{row}.JPG",
    "splits": lambda row, label: f"{['train', 'valid', 'test'][row % 3]}/{label}/{row}.png",
    "wrapped": lambda row, label: f"shapes/{label}/{row}.png",
    "wrapped splits": lambda row, label: f"shapes/seg_{['train', 'test'][row < 4]}/{label}/{row}.png",
    "letter case": lambda row, label: f"{label.title() if row < 4 else label}/{row}.png",
    "no endings": lambda row, label: f"{label}/{row}",
}


@pytest.mark.parametrize("kind", FOLDERS)
def test_the_classes_are_found_at_their_level(kind, tmp_path):
    names = write(tmp_path, FOLDERS[kind])
    images = read_image_set(tmp_path)
    assert labels_by_content(images) == EXPECTED and sorted(images.names) == sorted(names)
    assert (images.splits is not None) == ("splits" in kind)


def test_a_class_named_train_is_no_split(tmp_path):
    write(tmp_path, lambda row, label: f"{['train', 'bus'][row % 2]}/day{row % 3}/{row}.png")
    assert set(read_image_set(tmp_path).labels) == {"train", "bus"}


def test_folders_that_differ_in_unicode_form_are_one_class(tmp_path):
    write(tmp_path, lambda row, label: unicodedata.normalize("NFD" if row < 4 else "NFC", f"{label}é/{row}.png"))
    images = read_image_set(tmp_path)
    assert set(images.labels) == {"discé", "stripesé"} and "Merged" in assumed(images)


def test_a_text_beside_each_image_is_not_counted(tmp_path):
    for name in write(tmp_path, lambda row, label: f"{label}/{row}.png"):
        (tmp_path / name).with_suffix(".txt").write_text("a caption")
    images = read_image_set(tmp_path)
    assert labels_by_content(images) == EXPECTED and "Left out 12 files" in assumed(images)


LISTS = {
    "other names": ("file_name,label\n", "img/é{row}.jfif,{label}\n"),
    "two columns of any name": ("Bild;Art\n", "img/é{row}.jfif;{label}\n"),
    "no header": ("", "img/é{row}.jfif {label}\n"),
    "no endings": ("image_id,label\n", "img/é{row},{label}\n"),
    "no folder": ("image,label\n", "é{row}.jfif,{label}\n"),
    "windows": ("path,label\n", "img\\É{row}.JFIF,{label}\n"),
    "another machine": ("path,label\n", "D:\\work\\img\\é{row}.jfif,{label}\n"),
    "unicode form": ("path,label\n", "img/e\u0301{row}.jfif,{label}\n"),
    "further columns": ("width,photo,label\n", "2{row},img/é{row}.jfif,{label}\n"),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_list_finds_its_images(kind, tmp_path):
    write(tmp_path, lambda row, label: f"img/é{row}.jfif")
    header, line = LISTS[kind]
    rows = (line.format(row=row, label=label) for row, label in enumerate(LABELS))
    (tmp_path / "list.csv").write_text(header + "".join(rows))
    assert labels_by_content(read_image_set(tmp_path / "list.csv")) == EXPECTED


def test_two_columns_of_images_need_one_named(tmp_path):
    photos, masks = (write(tmp_path, lambda row, label, kind=kind: f"{kind}/{row}.png") for kind in ("photo", "mask"))
    pd.DataFrame({"photo": photos, "mask": masks, "label": LABELS}).to_csv(tmp_path / "list.csv", index=False)
    with pytest.raises(InputError, match="--images"):
        read_image_set(tmp_path / "list.csv")
    assert read_image_set(tmp_path / "list.csv", options=TableOptions(images="mask")).names == masks


def test_images_that_are_not_there_are_named_and_an_upload_never_looks(tmp_path):
    (tmp_path / "list.csv").write_text("image,label\ngone/a.png,x\ngone/b.png,y\n")
    with pytest.raises(InputError, match=r"'gone/a\.png' was not found"):
        read_image_set(tmp_path / "list.csv")
    present = [tmp_path / name for name in write(tmp_path, lambda row, label: f"{row}.png")]
    with pytest.raises(InputError, match="cannot be opened from an upload"):
        read(pd.DataFrame({"path": present, "label": LABELS}).to_csv(index=False), "label")


def test_hugging_faces_metadata_gives_the_labels_of_each_split(tmp_path):
    for split, rows in (("train", range(8)), ("test", range(8, 12))):
        (tmp_path / split).mkdir()
        table = pd.DataFrame({"file_name": [f"{row}.png" for row in rows], "label": [LABELS[row] for row in rows]})
        table.to_csv(tmp_path / split / "metadata.csv", index=False)
    write(tmp_path, lambda row, label: f"{['train', 'test'][row >= 8]}/{row}.png")
    images = read_image_set(tmp_path)
    assert labels_by_content(images) == EXPECTED and images.splits == ["test"] * 4 + ["train"] * 8


@pytest.mark.parametrize("cells", [IMAGES, [{"bytes": image, "path": None} for image in IMAGES]])
def test_parquet_may_hold_the_images(cells, tmp_path):
    pq.write_table(pa.table({"image": cells, "label": LABELS}), tmp_path / "set.parquet")
    assert labels_by_content(read_image_set(tmp_path / "set.parquet")) == EXPECTED
