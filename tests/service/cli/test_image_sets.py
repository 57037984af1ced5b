import io
import json
import shutil

import pandas as pd
import pytest
from PIL import Image

from labelsieve.io.sources import read_image_set
from tests.support import samples
from tests.support.files import write_detection_set

CROPS, LABELS, WRONG = samples.pictures(40, wrong=2)


@pytest.fixture
def detect(command, model_dir):
    return lambda *arguments: command("detect", *arguments, "--model", model_dir / "shapes.onnx")


@pytest.fixture
def boxes(tmp_path):
    write_detection_set(tmp_path / "set", CROPS, LABELS)
    write_detection_set(tmp_path / "right", CROPS, samples.pictures(40)[1])
    return tmp_path / "set"


@pytest.mark.parametrize("source", ["boxes.json", "data.yaml", ""])
def test_each_box_is_cut_to_the_pixel_and_grouped_by_its_picture(boxes, source):
    images = read_image_set(boxes / source)
    assert images.labels == LABELS and pd.factorize(pd.Series(images.groups))[0].tolist() == sorted([*range(10)] * 4)
    assert [Image.open(path).tobytes() for path in images.sources] == [
        Image.open(io.BytesIO(crop)).tobytes() for crop in CROPS
    ]


def test_a_coco_file_is_corrected_with_all_else_unchanged(boxes, detect, tmp_path):
    run = detect(boxes / "boxes.json", "--report", "r.csv", "--output", "corrected.json")
    flagged = pd.read_csv("r.csv").query("flagged")
    assert flagged[["path", "box"]].to_numpy().tolist() == [["0000.png", 100], ["0000.png", 101]]
    assert "2 of 40 boxes" in run.stdout and "0000.png, box 100" in run.stdout
    assert (tmp_path / "corrected.json").read_bytes() == (tmp_path / "right" / "boxes.json").read_bytes()


def test_a_yolo_folder_is_corrected_with_all_else_unchanged(boxes, detect, tmp_path):
    detect(boxes, "--report", "r.csv", "--output", "corrected")
    corrected, right = (
        {path.relative_to(folder): path.read_bytes() for path in [*folder.glob("labels/*"), folder / "data.yaml"]}
        for folder in (tmp_path / "corrected", tmp_path / "right")
    )
    assert corrected == right and pd.read_csv("r.csv").query("flagged").box.tolist() == [1, 2]


def test_a_crowd_an_empty_box_and_a_lost_picture_are_skipped_with_their_reasons(boxes, detect):
    coco = json.loads((boxes / "boxes.json").read_text())
    coco["annotations"][4]["iscrowd"], coco["annotations"][5]["bbox"] = 1, [9999, 0, 5, 5]
    (boxes / "boxes.json").write_text(json.dumps(coco))
    (boxes / "images" / "0009.png").unlink()
    detect(boxes / "boxes.json", "--report", "r.csv")
    skipped = pd.read_csv("r.csv").skipped.dropna()
    assert skipped.index.tolist() == [4, 5, 36, 37, 38, 39] and "crowd" in skipped[4] and "pixels" in skipped[5]


@pytest.mark.parametrize(
    ("source", "damaged", "content", "cause"),
    [
        ("", "labels/0003.txt", "0 0.5 0.5 0.1 0.1\n1 40 30 20 20\n", "Line 2 of"),
        ("boxes.json", "boxes.json", '{"images": [], "categories": [], "annotations": [{}]}', "annotations.0.image_id"),
    ],
)
def test_a_damaged_annotation_is_named(boxes, detect, source, damaged, content, cause):
    (boxes / damaged).write_text(content)
    run = detect(boxes / source)
    assert run.returncode == 2 and cause in run.stderr


def test_copies_that_cross_from_train_to_test_are_reported(command, backbone_path, tmp_path):
    names = samples.write_image_folder(tmp_path / "set" / "train", CROPS[2:30], LABELS[2:30])
    samples.write_image_folder(tmp_path / "set" / "test", CROPS[30:], LABELS[30:])
    shutil.copy(tmp_path / "set" / "train" / names[0], tmp_path / "set" / "test" / "disc" / "again.png")
    Image.open(io.BytesIO(CROPS[3])).save(tmp_path / "set" / "test" / "stripes" / "saved.bmp")
    run = command("detect", "set", "--model", backbone_path, "--json", "--report", "r.csv")
    assert sorted(json.loads(run.stdout)["leaks"]) == [
        ["test/disc/again.png", f"train/{names[0]}"],
        ["test/stripes/saved.bmp", f"train/{names[1]}"],
    ]
    assert pd.read_csv("r.csv").dropna(subset="leak").split.tolist() == ["test", "test", "train", "train"]


def test_one_class_alone_is_refused_unless_a_trained_model_knows_others(command, detect, tmp_path):
    samples.write_image_folder(tmp_path / "set", CROPS[2:6], ["disc"] * 4)
    refused = command("detect", "set")
    assert refused.returncode == 2 and "one class, 'disc'" in refused.stderr
    assert "Flagged 2 of 4" in detect("set").stdout
