"""Small files of the kinds that break tools like this one, through the command and as uploads."""

import zipfile

import pandas as pd
import pytest

from benchmarks.common import data_folder
from benchmarks.heavy_files import cost_of_filter

FOUR, TWELVE = [5, 50, 100, 400], list(range(1, 13))
# Each file's command, label column, number of rows and wrong rows.
TABLES = {
    "thousands_dots.csv": ("filter", "price", 400, FOUR),
    "numeric_header.csv": ("filter", "protein", 400, FOUR),
    "decimal_commas.csv": ("filter", "Miete", 400, FOUR),
    "no_header_text.csv": ("filter", "last", 40, [1]),
    "stray_quotes.tsv": ("filter", "y", 100, [15]),
    "survey_three_headers.csv": ("detect", "Q3", 40, []),
    "towns_cp1250.csv": ("detect", "town", 40, []),
    **dict.fromkeys(["genotypes.csv", "class_named_na.csv"], ("detect", "label", 300, TWELVE)),
    **dict.fromkeys(["flats_gbk.csv", "flats_shift_jis.csv"], ("filter", "last", 40, [10])),
    **dict.fromkeys(["flats_total_row.csv", "flats.arff", "flats_comment.jsonl"], ("filter", "price", 40, [10])),
    **dict.fromkeys(
        ["string_view.parquet", "pandas_index.parquet", "int96_dates.parquet", "formulas.xlsx", "long_numbers.xlsx"],
        ("filter", "y", 60, [10]),
    ),
}
FOLDERS = ["plain", "nested", "splits", "wrapped", "case", "nfd", "sidecars", "heic"]
LISTS = ["hf.parquet", "list.txt"]
LISTS += [f"{name}.csv" for name in ("jfif", "metadata", "nfc", "noext", "pgm", "windows", "windows_abs", "with_size")]


def path_of(name):
    return data_folder() / "data" / "troublesome" / name


@pytest.mark.parametrize("name", TABLES)
def test_a_table_loses_its_wrong_rows_alone(name, command, service, tmp_path):
    verb, label, rows, wrong = TABLES[name]
    run = command(verb, path_of(name), "--label", label, "--report", "report.csv", "--output", name)
    report = pd.read_csv("report.csv")
    assert (len(report), report.row[report.flagged].tolist()) == (rows, wrong), run.stdout

    operation = {"filter": "filter-regression", "detect": "detect-label-noise"}[verb]
    form = {"files": {"file": ("t", path_of(name).read_bytes())}, "data": {"label": label, "download": "kept"}}
    assert service.http.post(f"/v1/{operation}", **form).content == (tmp_path / name).read_bytes()


@pytest.mark.parametrize("name", ["long_cell.csv", "repeated_long_string.parquet", "far_styled_cell.xlsx"])
def test_a_small_file_takes_under_a_gigabyte(name, tmp_path):
    seconds, megabytes = cost_of_filter(path_of(name), "y", tmp_path)
    print(f"{name}: {seconds:.1f} s, {megabytes:.0f} MB")
    assert megabytes < 1000


@pytest.mark.parametrize(
    ("name", "label", "source", "bad", "fewest"),
    [("one_bad_annotator.csv", "class", "annotator", "cy", 60), ("one_site_in_kg.csv", "weight", "site", "C", 85)],
)
def test_a_bad_source_is_pointed_at_and_then_flagged(name, label, source, bad, fewest, command):
    assert f"Where {source!r} is {bad!r}" in command("check", path_of(name), "--label", label).stderr
    command("check", path_of(name), "--label", label, "--source", source, "--report", "report.csv")
    flagged = pd.read_csv("report.csv").query("flagged").source
    assert (flagged == bad).sum() >= fewest and (flagged != bad).sum() <= 3


def test_shuffled_labels_do_not_pass_a_gate(command):
    assert command("filter", path_of("all_shuffled.csv"), "--label", "y", "--fail-above", 0.1).returncode == 3


@pytest.mark.parametrize("source", [*FOLDERS, *(f"lists/{name}" for name in LISTS), "lists/studio.csv --label choice"])
def test_an_image_set_loses_its_two_misfiled_images(source, command, tmp_path):
    zipfile.ZipFile(path_of("image_sets.zip")).extractall(tmp_path)
    command("detect", *source.split(), "--report", "report.csv")
    report = pd.read_csv("report.csv")
    assert len(report) == 48 and sorted(report.path[report.flagged].str.extract(r"s(\d+)")[0].astype(int)) == [5, 22]
