import json
import os

import numpy as np
import pandas as pd

from tests.support import samples
from tests.support.files import flats
from tests.support.programs import ROOT, run_labelsieve


def test_check_says_what_it_chose_and_takes_the_other_commands_options(command):
    features, labels, _ = samples.blobs(wrong=4)
    pd.DataFrame(features, columns=list("abcdef")).assign(label=labels).to_csv("t.csv", index=False)
    told = command("check", "t.csv", "--report", "check.csv").stdout
    command("detect", "t.csv", "--report", "detect.csv")
    assert (
        told.startswith("Judged the labels as classes, since") and "Flagged 4 of 300" in told and "Like it: row" in told
    )
    pd.testing.assert_frame_equal(pd.read_csv("check.csv"), pd.read_csv("detect.csv"))
    assert (
        json.loads(command("check", "t.csv", "--kind", "numbers", "--top-k", 2, "--json").stdout)["kind"] == "numbers"
    )
    assert "does not apply" in command("check", "t.csv", "--kind", "classes", "--method", "ldnf").stderr


def test_a_table_is_checked_without_loading_what_only_other_jobs_need():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    run = run_labelsieve("check", ROOT / "examples/flats.csv", "--label", "price", env=environment)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "Flagged 1 of 40" in run.stdout and "lightgbm" in loaded
    assert not loaded & {"pandas.core", "torch", "onnxruntime", "fastapi", "grpc", "openpyxl"}


def test_a_few_new_rows_are_judged_against_a_reference_in_another_style(command, service):
    frame = flats(200)
    frame[10:].rename(columns=str.upper).to_csv("old.csv", index=False, sep=";", decimal=",")
    frame[8:10].assign(note="today").iloc[:, ::-1].to_csv("new.csv", index=False)
    arguments = "check", "new.csv", "--label", "price", "--reference", "old.csv"

    run = command(*arguments, "--report", "r.csv", "--output", "k.csv")

    report = pd.read_csv("r.csv")
    assert report.flagged.tolist() == [False, True] and report.similar[1].startswith("reference row")
    assert "1 of 2 rows (50.0%), against a reference of 190" in run.stdout and len(pd.read_csv("k.csv")) == 1
    assert "note (not in the reference)" in run.stdout
    assert command(*arguments, "--server", service.target).stdout == command(*arguments).stdout
    assert "never overwritten" in command(*arguments, "--report", "old.csv").stderr


def test_one_new_image_is_judged_against_a_reference_folder(command, backbone_path, tmp_path):
    images, labels, _ = samples.pictures(61, wrong=1)
    samples.write_image_folder(tmp_path / "new", images[:1], labels[:1])
    samples.write_image_folder(tmp_path / "old", images[1:], labels[1:])
    run = command("check", "new", "--reference", "old", "--model", backbone_path, "--report", "r.html")
    assert "Flagged 1 of 1 images" in run.stdout and (tmp_path / "r.html").read_text().count("data:image/jpeg") == 4


def test_the_report_as_a_page_stands_alone_and_shows_users_text_as_text(command, browser, tmp_path):
    frame = (
        flats(240).replace("North", "<img src=x onerror=alert(1)>").assign(site=np.tile(["<b>A", "B", "C", "D"], 60))
    )
    frame.loc[frame.site == "<b>A", "price"] /= 2.20462
    frame.to_csv("t.csv", index=False)
    command("check", "t.csv", "--label", "price", "--source", "site", "--report", "r.html")

    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())

    assert page.locator("h1").inner_text().startswith("Flagged 61 of 240 rows") and len(requests) == 1
    assert page.locator("svg").count() == 2 and page.locator("circle.flagged").count() == 61
    assert page.locator("article").count() == 50 and page.locator("b, img").count() == 0
    assert "as kilograms do of pounds" in page.locator("tr", has_text="<b>A").first.inner_text()
