"""Files that version 0.1.0 wrote for the folder of examples/digit_folder.py. They must keep working."""

import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support.programs import ROOT, run_labelsieve

HERE = Path(__file__).parent


@pytest.fixture
def folder(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples" / "digit_folder.py", tmp_path / "digits"], check=True)
    return tmp_path


def test_a_models_stored_cut_still_decides_the_flags(folder):
    run_labelsieve("detect", "digits", "--model", HERE / "digits.onnx", "--report", "r.csv", cwd=folder)

    then, now = pd.read_csv(HERE / "digits_report.csv"), pd.read_csv(folder / "r.csv")
    assert list(now)[: len(then.columns)] == list(then)
    pd.testing.assert_frame_equal(now[list(then)].drop(columns="score"), then.drop(columns="score"), atol=1e-4)
    assert (now.flagged == (now.probability > 0.5)).all() and now.doubtful[now.flagged].all()
    assert ((now.score > 0.5) == (then.score > 0.5)).all()


def test_a_corrections_file_exports_the_same_set(folder):
    shutil.copy(HERE / "digits.corrections.json", folder)
    run_labelsieve("review", "digits", "--export", "exported.csv", cwd=folder)
    assert (folder / "exported.csv").read_text() == (HERE / "digits_exported.csv").read_text()
