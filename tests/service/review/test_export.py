import json
from pathlib import Path

import pytest

from labelsieve.io.options import TableOptions
from labelsieve.io.sources import read_image_set, read_source
from labelsieve.review.corrections import Corrections, Decision
from labelsieve.review.opening import open_review
from tests.support import samples
from tests.support.files import write_detection_set

VERSION_1 = """{"format_version": 1,
 "decisions": [{"path": "a/1.png", "given": "a", "label": null, "round": 1},
               {"path": "a/1.png", "given": "a", "label": "../b", "round": 1},
               {"path": "a/gone.png", "given": "a", "label": "a", "round": 1},
               {"path": "a/2.png", "given": "a", "label": null, "round": 1}],
 "rounds": [{"suspects": [{"path": "a/1.png", "suggested": "../b", "likelihood": 0.9}],
             "histogram": {}, "warnings": []}]}"""


@pytest.fixture
def export(command, tmp_path):
    for name in ("a/1.png", "a/2.png", "b/1.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "list.csv").write_text("path,label\na/1.png,a\na/2.png,a\nb/1.png,../b\n")
    (tmp_path / "c.json").write_text(VERSION_1)
    return lambda target: command("review", "list.csv", "--corrections", "c.json", "--export", target)


def test_a_version_1_file_exports_to_a_csv_that_reads_back(export, tmp_path):
    run = export("b/clean.csv")
    clean = read_image_set(tmp_path / "b" / "clean.csv")
    assert ([path.read_text() for path in clean.paths], clean.labels) == (["a/1.png", "b/1.png"], ["../b", "../b"])
    assert "1 decision can no longer be matched" in run.stderr and "a/gone.png" in run.stderr
    assert (tmp_path / "c.json").read_text() == VERSION_1


def test_a_folder_export_loses_no_image_to_a_name_and_stays_inside_itself(export, tmp_path):
    export("clean")
    assert sorted(path.read_text() for path in (tmp_path / "clean").glob("*/*.png")) == ["a/1.png", "b/1.png"]


@pytest.mark.parametrize("target", ["list.csv", "a", "c.json", "out.xlsx", "out.zip", "none/out.csv", "none/out"])
def test_an_export_that_cannot_be_right_is_refused_by_its_own_name(export, tmp_path, target):
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    run = export(target)
    assert run.returncode == 2 and target in run.stderr.splitlines()[-1]
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def decide(source, decisions):
    review = open_review(read_source(source, None, TableOptions()), Corrections(), "auto", None)
    made = [Decision(**vars(review.items.item(row)), label=label, round=1) for row, label in decisions.items()]
    stored = review.corrections.model_copy(update={"decisions": made})
    Path(f"{source}.corrections.json").write_text(stored.model_dump_json())


def test_boxes_are_corrected_and_dropped_in_their_own_formats(command, tmp_path):
    crops, labels, _ = samples.pictures(8)
    write_detection_set(folder := tmp_path / "set", crops, labels)
    for name, target in (("boxes.json", "out.json"), ("data.yaml", "out")):
        decide(folder / name, {0: "stripes", 1: None})
        assert command("review", folder / name, "--export", target).returncode == 0

    coco = json.loads((folder / "boxes.json").read_text())
    first, second, *rest = coco["annotations"]
    expected = coco | {"annotations": [first | {"category_id": second["category_id"]}, *rest]}
    assert json.loads((tmp_path / "out.json").read_text()) == expected
    first, second, *rest = (folder / "labels/0000.txt").read_text().splitlines()
    assert (tmp_path / "out/labels/0000.txt").read_text().splitlines() == [second[0] + first[1:], *rest]


def test_splits_stay_apart(command, tmp_path):
    for seed, split in enumerate(("test", "train")):
        samples.write_image_folder(tmp_path / "set" / split, *samples.pictures(4, seed=seed)[:2])
    decide(tmp_path / "set", {0: "stripes"})
    command("review", "set", "--export", "out")
    assert [len(list(folder.iterdir())) for folder in sorted(tmp_path.glob("out/*/*"))] == [1, 3, 2, 2]
