import pytest

from labelsieve import InputError
from labelsieve.io.sources import read_image_set
from labelsieve_service.review.corrections import Corrections
from labelsieve_service.review.export import export

VERSION_1 = """{"format_version": 1,
 "decisions": [{"path": "a/1.png", "given": "a", "label": null, "round": 1},
               {"path": "a/1.png", "given": "a", "label": "../b", "round": 1},
               {"path": "a/2.png", "given": "a", "label": null, "round": 1}],
 "rounds": [{"suspects": [{"path": "a/1.png", "suggested": "../b", "likelihood": 0.9}],
             "histogram": {}, "warnings": []}]}"""


@pytest.fixture
def reviewed(tmp_path):
    for name in ("a/1.png", "a/2.png", "b/1.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "list.csv").write_text("path,label\na/1.png,a\na/2.png,a\nb/1.png,../b\n")
    (tmp_path / "c.json").write_text(VERSION_1)
    return read_image_set(tmp_path / "list.csv"), Corrections.load(tmp_path / "c.json"), tmp_path / "list.csv"


def test_a_version_1_file_exports_to_a_csv_that_reads_back(reviewed, tmp_path):
    export(*reviewed, tmp_path / "b" / "clean.csv")
    clean = read_image_set(tmp_path / "b" / "clean.csv")
    assert ([path.read_text() for path in clean.paths], clean.labels) == (["a/1.png", "b/1.png"], ["../b", "../b"])


def test_a_folder_export_loses_no_image_to_a_name_and_stays_inside_itself(reviewed, tmp_path):
    export(*reviewed, tmp_path / "clean")
    assert sorted(path.read_text() for path in (tmp_path / "clean").glob("*/*.png")) == ["a/1.png", "b/1.png"]


@pytest.mark.parametrize("target", ["list.csv", "a"])
def test_an_export_never_replaces_the_originals(reviewed, tmp_path, target):
    with pytest.raises(InputError):
        export(*reviewed, tmp_path / target)


@pytest.mark.parametrize(("content", "cause"), [('{"format_version": 2}', "upgrade"), ("{", "not a corrections file")])
def test_a_file_that_cannot_be_understood_is_refused(tmp_path, content, cause):
    (tmp_path / "c.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        Corrections.load(tmp_path / "c.json")
