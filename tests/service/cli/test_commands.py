import json
import os
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from labelsieve.io.csv_writer import as_csv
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


def test_the_summary_explains_a_slip_and_says_what_dropping_does(tmp_path):
    rng = np.random.default_rng(0)
    height = rng.normal(170, 9, 200).round()
    frame = pd.DataFrame({"height": height, "weight": (0.9 * height - 88 + rng.normal(0, 4, 200)).round()})
    frame.loc[11] = [57, 166]
    frame.to_csv(tmp_path / "t.csv", index=False)
    run = run_labelsieve("filter", "t.csv", "--label", "weight", "--report", "report.csv", cwd=tmp_path)
    kept = frame.weight.drop(11)
    assert "exchanged with height, so probably 57" in run.stdout
    assert f"mean label is {kept.mean():.5g}, not {frame.weight.mean():.5g}" in run.stdout
    assert f"range is {kept.min():g} to {kept.max():g}, not {kept.min():g} to 166" in run.stdout
    assert pd.read_csv(tmp_path / "report.csv").loc[11, ["doubtful", "slip"]].tolist() == [True, "exchange"]


@pytest.mark.parametrize(("label", "parse"), [("arrival", pd.to_datetime), ("duration", pd.to_timedelta)])
def test_dates_and_durations_are_judged_and_shown_as_such(label, parse, tmp_path, service):
    flights = samples.flights()[["departure", "miles", label]]
    flights.to_csv(tmp_path / "t.csv", index=False)
    run = run_labelsieve("filter", "t.csv", "--label", label, "--report", "here.csv", cwd=tmp_path)
    run_labelsieve(
        "filter", "t.csv", "--label", label, "--report", "there.csv", "--server", service.target, cwd=tmp_path
    )
    report = pd.read_csv(tmp_path / "here.csv")
    assert report.row[report.flagged].tolist() == [10] and f"The label is {report.label[9]}, where" in run.stdout
    assert (parse(report.label) == flights[label]).all() and not run.stderr
    assert abs(flights[label][9] - parse(report.suggested[9]) - pd.Timedelta(hours=5)) < pd.Timedelta(minutes=30)
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()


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

    trained = run_labelsieve("train", folder, "--output", model, "--epochs", 5)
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
    written = as_csv([("=label", ["=1+1", "@x", "-1", -2.5, "-2+3"])]).decode().split()
    assert written == ["'=label", "'=1+1", "'@x", "-1", "-2.5", "'-2+3"]


def test_the_summary_says_why_and_a_pipeline_can_fail_on_it(table):
    suggestions = table.with_name("s.csv")
    told = run_labelsieve("filter", table, "--label", "PRICE", "--fail-above", 0.05, "--suggestions", suggestions)
    failed = run_labelsieve("filter", table, "--label", "price", "--fail-above", 0.01, "--json")

    assert (told.returncode, failed.returncode) == (0, 1)
    assert (
        re.search(r"row 2 \[line 3\]: The label is \S+, where rows like it \(a .*\) have \S+ to", told.stdout)
        and "numbers: a, b, c" in told.stdout
    )
    assert sorted(row["row"] for row in json.loads(failed.stdout)["worst"]) == [1, 2, 3]
    rows = pd.read_csv(suggestions)
    assert list(rows)[3:] == ["price", "price_suggested", "price_flagged"]
    assert rows.price_suggested.dropna().tolist() == pytest.approx(samples.table(100)[1][:3], abs=1)


def test_an_untidy_copy_gets_the_same_report_and_a_copy_of_the_label_gets_a_warning(table):
    tidy = pd.read_csv(table).assign(with_tax=lambda rows: (rows.price * 1.2).round(2))
    tidy.to_csv(table, index=False)
    untidy = table.with_name("untidy.txt")
    text = tidy.rename(columns=str.upper).to_csv(sep=";", decimal=",", na_rep="?", index=False)
    untidy.write_text("Flats; 2024\n\n" + text.replace("\n", "\n;;;;\n", 5), encoding="utf-8-sig")

    runs = [run_labelsieve("filter", path, "--label", "price", "--report", f"{path}.r") for path in (table, untidy)]

    reports = [pd.read_csv(f"{path}.r") for path in (table, untidy)]
    pd.testing.assert_frame_equal(*(report.drop(columns="line") for report in reports), check_exact=True)
    assert [report.line[[0, 99]].tolist() for report in reports] == [[2, 101], [5, 108]]
    assert "'with_tax' is nearly a copy" in runs[0].stderr


def test_detect_finds_wrong_classes_in_a_table(tmp_path):
    wine = load_wine(as_frame=True).frame
    wine.loc[[0, 100], "target"] = 2
    wine.to_csv(tmp_path / "wine.csv", index=False)
    run_labelsieve("detect", "wine.csv", "--label", "target", "--report", "r.csv", "--output", "k.csv", cwd=tmp_path)
    flagged = pd.read_csv(tmp_path / "r.csv").query("flagged")
    assert flagged.set_index("row").suggested[[1, 101]].tolist() == [0, 1] and len(flagged) <= 3
    assert len(pd.read_csv(tmp_path / "k.csv")) == len(wine) - len(flagged)


def test_the_summary_shows_what_each_class_loses_and_the_self_test(tmp_path):
    features, _, true = samples.blobs(400, 8, columns=8)
    labels = np.where((true == 0) | (np.arange(400) < 8), "rare", "common")
    pd.DataFrame(features, columns=list("abcdefgh")).assign(label=labels).to_csv(tmp_path / "t.csv", index=False)

    told = run_labelsieve("detect", "t.csv", "--self-test", "--report", "r.csv", cwd=tmp_path).stdout
    data = json.loads(run_labelsieve("detect", "t.csv", "--json", "--false-discovery-rate", 0.3, cwd=tmp_path).stdout)

    assert "Flagged by class: rare (7 of 57, 12.3%)\n" in told and re.search(r"Self-test: caught \d+ of \d+", told)
    assert [(one["class"], one["rows"], one["flagged"]) for one in data["classes"]] == [
        ("rare", 57, 7),
        ("common", 343, 0),
    ]
    assert pd.read_csv(tmp_path / "r.csv").query("doubtful and probability > 0.5").row.tolist() == list(range(2, 9))


def test_help_loads_no_heavy_library():
    run = run_labelsieve("filter", "--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "--label" in run.stdout and "typer" in loaded and not loaded & {"numpy", "grpc", "fastapi"}
