import re

import pandas as pd
import pytest

from labelsieve_service.files.report import as_csv
from tests.support import samples
from tests.support.programs import run_labelsieve


@pytest.fixture
def table(tmp_path):
    features, labels, _ = samples.table(100, wrong=3)
    labels[10] = float("nan")
    pd.DataFrame(features, columns=list("abc")).assign(price=labels).round(3).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def test_filter_writes_a_report_and_the_kept_rows_here_or_through_a_service(table, service):
    report, kept, remote = (table.with_name(name) for name in ("report.csv", "kept.csv", "remote.csv"))
    report.write_text("an earlier report")
    run = run_labelsieve("filter", table, "--label", "price", "--report", report, "--output", kept, "--top-k", 3)
    run_labelsieve("filter", table, "--label", "price", "--report", remote, "--top-k", 3, "--server", service.target)

    rows, lines = pd.read_csv(report), table.read_text().splitlines()
    assert "Flagged 3 of 100 rows" in run.stdout and "skipped row 11" in run.stderr
    assert list(rows)[:5] == ["row", "label", "flagged", "score", "suggested"]
    assert rows.row[rows.flagged].tolist() == [1, 2, 3]
    assert kept.read_text().splitlines() == lines[:1] + lines[4:]
    assert remote.read_bytes() == report.read_bytes()


def test_filter_reports_its_self_test_in_the_labels_units(table):
    run = run_labelsieve("filter", table, "--label", "price", "--self-test", "--false-discovery-rate", 0.1)
    assert 1 < float(re.search(r"errors of (\S+) or more are caught", run.stdout)[1]) < 8


def test_an_input_is_never_overwritten_under_any_name(table):
    before, link = table.read_bytes(), table.with_name("link.csv")
    link.symlink_to(table)
    run = run_labelsieve("filter", table, "--label", "price", "--output", link)
    assert (run.returncode, table.read_bytes()) == (2, before)
    assert "never overwritten" in run.stderr


def test_a_missing_file_is_one_line(tmp_path):
    run = run_labelsieve("filter", "absent.csv", "--label", "price", cwd=tmp_path)
    assert (run.returncode, run.stderr) == (2, "error: absent.csv: No such file or directory.\n")


def test_train_then_detect_finds_the_misfiled_images(tmp_path):
    images, labels, wrong = samples.pictures(200, wrong=8)
    folder, model, report = tmp_path / "images", tmp_path / "m.onnx", tmp_path / "report.csv"
    names = samples.write_image_folder(folder, images, labels)
    for name in (".DS_Store", "Thumbs.db", "broken.png"):
        (folder / "disc" / name).write_bytes(b"not an image")

    trained = run_labelsieve("train", folder, "--output", model, "--recipe", "paper")
    run_labelsieve("detect", folder, "--model", model, "--report", report)

    rows = pd.read_csv(report, index_col="path")
    assert "Trained on 200 images in 2 classes" in trained.stdout
    assert sorted(rows.index) == sorted([*names, "disc/broken.png"])
    assert rows.flagged[names].tolist() == wrong.tolist()
    assert "corrupt" in rows.skipped["disc/broken.png"]


def test_detect_takes_a_list_of_paths_and_a_services_model(tmp_path, service):
    images, labels, wrong = samples.pictures(10, wrong=2)
    names = samples.write_image_folder(tmp_path, images, labels)
    pd.DataFrame({"Label": labels, "Path": names}).to_csv(tmp_path / "list.csv", sep=";", index=False)

    run_labelsieve(
        "detect", tmp_path / "list.csv", "--model", "shapes", "--server", service.target, "--report", tmp_path / "r.csv"
    )

    rows = pd.read_csv(tmp_path / "r.csv")
    assert (rows.path.tolist(), rows.flagged.tolist()) == (names, wrong.tolist())


def test_a_report_keeps_a_formula_as_text_and_a_negative_number_as_a_number():
    assert as_csv({"label": ["=1+1", "@x", "-1", -2.5, None]}) == b"label\n'=1+1\n'@x\n-1\n-2.5\n\"\"\n"
