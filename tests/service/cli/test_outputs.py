import json
import os
import stat

import numpy as np
import pandas as pd
import pytest

from labelsieve_service.cli import outcome
from tests.support.files import flats, written

FILTER = ("filter", "t.csv", "--label", "price")


@pytest.fixture
def table(tmp_path):
    flats().to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_report_and_the_summary_give_the_files_line_and_id(table, command):
    frame = flats().assign(flat_id=[f"F-{number}" for number in range(40)])
    table.write_text("Flats of 2024\n\n" + frame.to_csv(index=False))
    run = command(*FILTER, "--report", "r.csv")
    assert pd.read_csv("r.csv").query("flagged")[["row", "line", "id"]].to_numpy().tolist() == [[10, 13, "F-9"]]
    assert "row 10 [line 13, id F-9]" in run.stdout and "Read from line 3" in run.stdout


def test_a_label_that_is_no_number_is_listed_with_its_cell(table, command):
    flats().astype(str).assign(price=lambda rows: ["12O4.5", *rows.price[1:]]).to_csv(table, index=False)
    run = command(*FILTER, "--report", "r.csv", "--json")
    assert "row 1: The label '12O4.5' is not a number" in run.stderr and "12O4.5" in pd.read_csv("r.csv").skipped[0]
    assert [notice["code"] for notice in json.loads(run.stdout)["assumed"]] == ["unread_cells"]


def test_suggestions_have_the_inputs_separator_decimal_mark_and_encoding(table, command, tmp_path):
    style = {"sep": ";", "decimal": ",", "encoding": "cp1252"}
    flats().replace("North", "Düsseldorf").to_csv(table, index=False, **style)
    command(*FILTER, "--suggestions", "s.csv")
    rows = pd.read_csv("s.csv", **style)
    assert rows.price_suggested[9] == pytest.approx(rows.price[9] / 10) and "Düsseldorf" in set(rows.town)
    assert b"." not in (tmp_path / "s.csv").read_bytes()


def test_a_link_is_followed_and_its_target_keeps_its_mode(table, command, tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(0o640)
    link.symlink_to(target)
    command(*FILTER, "--output", link)
    assert link.is_symlink() and len(pd.read_csv(target)) == 39 and mode_of(target) == 0o640


def test_a_write_protected_output_is_refused_before_anything_is_written(table, command, tmp_path):
    (tmp_path / "k.csv").touch(0o444)
    run = command(*FILTER, "--report", "r.csv", "--output", "k.csv")
    assert run.returncode == 2 and "write-protected" in run.stderr
    assert sorted(os.listdir()) == ["k.csv", "t.csv"] and not (tmp_path / "k.csv").read_bytes()  # noqa: PTH208


def test_what_is_made_from_a_private_file_is_private(table, command, tmp_path):
    table.chmod(0o600)
    command(*FILTER, "--report", "r.csv", "--output", "k.csv", "--suggestions", "s.csv")
    assert [mode_of(path) for path in tmp_path.iterdir()] == [0o600] * 4


@pytest.mark.parametrize("option", ["--output", "--report"])
def test_an_ending_that_would_mislead_is_refused(table, command, option):
    run = command(*FILTER, option, "k.xlsx")
    assert run.returncode == 2 and "ending .csv" in run.stderr


def test_a_workbook_that_cannot_be_written_again_gives_its_values_as_csv(command, tmp_path):
    (tmp_path / "t.ods").write_bytes(written(flats().to_excel, engine="odf", index=False))
    refused, done = (command("filter", "t.ods", "--label", "price", "--output", name) for name in ("k.ods", "k.csv"))
    assert (refused.returncode, done.returncode) == (2, 0)
    pd.testing.assert_frame_equal(pd.read_csv("k.csv"), flats().drop(9).reset_index(drop=True))


def test_too_many_flags_have_their_own_status(table, command):
    assert [command(*FILTER, "--fail-above", rate).returncode for rate in (0.03, 0.02)] == [0, 1]


@pytest.mark.parametrize("arguments", [FILTER, (*FILTER, "--method", "ldnf"), ("detect", "t.csv", "--label", "town")])
def test_a_gate_that_could_not_judge_does_not_pass(table, command, arguments):
    flats(400).drop(9).apply(np.random.default_rng(0).permutation).to_csv(table, index=False)
    run = command(*arguments, "--fail-above", 0.9)
    assert run.returncode == 3 and "no better than by chance" in run.stderr
    assert command(*arguments).returncode == 0


def test_shuffled_labels_leave_few_rows_doubtful(table, command):
    flats(600).drop(9).apply(np.random.default_rng(0).permutation).to_csv(table, index=False)
    assert json.loads(command(*FILTER, "--json").stdout)["doubtful"] < 60


def test_a_crash_has_its_own_status(table, command, monkeypatch):
    monkeypatch.setattr(outcome, "judge_source", lambda *_: 1 / 0)
    run = command(*FILTER, "--fail-above", 0.1)
    assert run.returncode == 4 and "ZeroDivisionError" in run.stderr
