"""Public files, byte for byte as their uploaders saved them."""

from pathlib import Path

import pandas as pd
import pytest

from benchmarks.common import data_folder
from tests.support.programs import run_labelsieve

# Each file's label column and number of rows.
FILES = {
    "SkillCraft1_Dataset.csv": ("LeagueIndex", 3395),
    "ENB2012_data.xlsx": ("Y1", 768),
    "airfoil_self_noise.dat": ("TARGET", 1503),
    "parkinsons_updrs.data": ("total_UPDRS", 5875),
    "abalone.csv": ("last", 4177),
    "auto_imports.csv": ("last", 201),
    "winequality-red.csv": ("Quality", 1599),
}


def report_on(name, label, folder):
    path, kept = data_folder() / "data" / "raw" / name, folder / Path(name).name
    run = run_labelsieve("filter", path, "--label", label, "--report", folder / "report.csv", "--output", kept)
    assert run.returncode == 0, run.stderr
    print(run.stderr, run.stdout, sep="")
    return pd.read_csv(folder / "report.csv")


@pytest.mark.parametrize("name", FILES)
def test_a_sound_public_table_goes_through_as_it_is_and_loses_next_to_nothing(name, tmp_path):
    label, rows = FILES[name]
    report = report_on(name, label, tmp_path)
    assert len(report) == rows and report.flagged.mean() < 0.02


def test_the_swapped_height_and_weight_ranks_first_and_is_put_right(tmp_path, capsys):
    worst = report_on("davis.csv", "weight", tmp_path).nlargest(1, "score").iloc[0]
    assert (worst.row, worst.flagged, worst.slip, worst.suggested) == (12, True, "exchange", 57)
    assert "exchanged with height" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("path", "label", "fewest", "most"),
    [
        ("wild/numbers/k401ksubs.csv.gz", "target", 0, 30),
        ("troublesome/daily_births.csv", "births", 0, 6),
        ("troublesome/true_price_999.csv", "price", 0, 0),
        ("troublesome/one_absurd_cell.csv", "price", 20, 20),
        ("troublesome/swapped_columns.csv", "price", 9, 12),
        ("troublesome/date_label.csv", "arrive", 0, 12),
        ("troublesome/duration_label.csv", "dur", 0, 12),
    ],
)
def test_a_hard_numeric_table_loses_its_errors_alone(path, label, fewest, most, tmp_path):
    assert fewest <= report_on(f"../{path}", label, tmp_path).flagged.sum() <= most


def test_an_undeclared_missing_value_code_is_flagged_and_little_else(tmp_path):
    report = report_on("AirQualityUCI.csv", "CO(GT)", tmp_path)
    is_code, is_set_aside = report.label == -200, report.flagged | report.skipped.notna()
    print(
        f"Set aside: {is_set_aside[is_code].mean():.1%} of the codes, {is_set_aside[~is_code].mean():.1%} of the rest."
    )
    assert is_set_aside[is_code].mean() > 0.95 and is_set_aside[~is_code].mean() < 0.05


def classes_of(path, label, folder, *options):
    arguments = ("--label", label, "--report", folder / "report.csv", *options)
    run = run_labelsieve("detect", data_folder() / "data" / path, *arguments)
    assert run.returncode == 0, run.stderr
    print(run.stderr, run.stdout, sep="")
    return pd.read_csv(folder / "report.csv"), run.stderr


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["default", "titanicsurvival", "chile"])
def test_outcomes_are_left_alone_with_any_seed(name, seed, tmp_path):
    report, warnings = classes_of(f"classes/{name}.csv.gz", "target", tmp_path, "--seed", seed)
    assert report.flagged.mean() < 0.003 and "chance" in warnings


def test_wine_grades_are_left_alone_and_pointed_to_numeric_labels(tmp_path):
    report, warnings = classes_of("raw/winequality-red.csv", "Quality", tmp_path)
    assert report.flagged.mean() < 0.003 and "labelsieve filter" in warnings


@pytest.mark.parametrize(
    ("name", "label", "count"),
    [
        ("towns_101", "town", 0),
        ("penguins", "species", 0),
        ("iris_misfiled", "species", 5),
        ("iris_coded", "species", 5),
        ("sorted_by_label", "label", 12),
    ],
)
def test_a_small_class_table_loses_its_planted_errors_alone(name, label, count, tmp_path):
    report, _ = classes_of(f"troublesome/{name}.csv", label, tmp_path)
    assert report.flagged.sum() == count
    assert "iris" not in name or report.row[report.flagged].tolist() == [4, 21, 61, 121, 141]
