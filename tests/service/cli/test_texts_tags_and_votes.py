import json
import os

import numpy as np
import pandas as pd
import pytest

from labelsieve import TextModel
from tests.support import samples
from tests.support.programs import run_labelsieve

TEXTS, LABELS, WRONG = samples.tickets(wrong=9)


@pytest.fixture
def tickets(tmp_path):
    frame = pd.DataFrame(
        {"id": range(300), "ticket": TEXTS, "label": LABELS, "code": pd.factorize(np.array(LABELS))[0]}
    )
    frame.to_csv(tmp_path / "t.csv", index=False)
    return frame


def test_texts_alone_get_the_default_encoder_and_a_copy_of_the_label_is_left_out(tickets, command, encoder_path):
    summary = json.loads(command("detect", "t.csv", "--json", "--report", "r.csv").stdout)
    assert summary["provenance"]["model_hash"] == TextModel(encoder_path).hash
    assert [(one["use"], one["note"]) for one in summary["columns"][1::2]] == [
        ("text", ""),
        ("ignored", "a copy of the label"),
    ]
    assert pd.read_csv("r.csv").flagged.tolist() == WRONG.tolist()


def test_offline_it_goes_on_with_ngrams_and_says_so(tickets, tmp_path):
    folders = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "LABELSIEVE_CACHE_DIR"], str(tmp_path / "cache"))
    run = run_labelsieve("detect", tmp_path / "t.csv", env={**os.environ, **folders, "HF_HUB_OFFLINE": "1"})
    assert "n-grams alone" in run.stderr and "Flagged 9 of 300" in run.stdout


def test_beside_other_columns_an_encoder_is_used_only_where_it_is_asked_for(tickets, command, encoder_path, service):
    tickets.assign(age=np.arange(300) % 7).to_csv("t.csv", index=False)
    options = [], ["--model", encoder_path], ["--model", "minilm", "--server", service.target]
    plain, here, there = (json.loads(command("detect", "t.csv", "--json", *one).stdout) for one in options)
    assert plain["provenance"]["model_hash"] is None and here["provenance"]["model_hash"] and here == there


def test_another_encoder_is_exported_and_agrees_with_its_original(command, encoder_path):
    run = command("export-backbone", "sentence-transformers/all-MiniLM-L6-v2", "--output", "m.onnx")
    assert run.returncode == 0, run.stderr
    for text in ("", TEXTS[0], " ".join(TEXTS[:30])):
        assert TextModel("m.onnx").run(text) @ TextModel(encoder_path).run(text) > 0.93


TAG_FILES = {
    "t.csv --tags ;": lambda frame: frame.assign(label=frame.label.str.join("; ")).to_csv("t.csv", index=False),
    "t.csv": lambda frame: frame.to_csv("t.csv", index=False),
    "t.parquet": lambda frame: frame.to_parquet("t.parquet"),
    "t.jsonl": lambda frame: frame.to_json("t.jsonl", orient="records", lines=True),
}


@pytest.mark.parametrize("arguments", TAG_FILES)
def test_tags_come_as_lists_or_with_a_separator(arguments, command):
    features, given, true = samples.tagged(wrong=12)
    TAG_FILES[arguments](pd.DataFrame(features, columns=list("abc")).assign(label=given))
    run = command("detect", *arguments.split(), "--report", "r.csv", "--suggestions", "s.csv")
    report = pd.read_csv("r.csv").query("flagged")
    assert report.problem.tolist() == ["missing animal", "extra car"] * 6 and "(6 missing, 0 extra)" in run.stdout
    assert pd.read_csv("s.csv").label_suggested[0].replace(";", "|") == "|".join(sorted(true[0]))


def test_a_row_for_each_vote_and_a_column_for_each_annotator_give_one_consensus(command):
    votes = samples.votes().drop(index=[3, 4]).drop(columns="true")
    votes.to_csv("long.csv", index=False)
    votes.pivot(index="item", columns="annotator", values="label").to_csv("wide.csv")
    columns = [word for name in "ABCDE" for word in ("--label", name)]

    run = command("detect", "long.csv", "--item", "item", "--source", "annotator", "--consensus", "c.csv")
    command("detect", "wide.csv", *columns, "--item", "item", "--consensus", "w.csv", "--report", "r.csv")

    consensus = pd.read_csv("c.csv")
    pd.testing.assert_frame_equal(consensus, pd.read_csv("w.csv"))
    assert len(consensus) == 150 and consensus.likelihood.is_monotonic_increasing and "  E: 2" in run.stdout
    assert pd.read_csv("r.csv")[["row", "source"]][2:4].to_numpy().tolist() == [[1, "C"], [2, "A"]]
    assert "right ones too" in command("detect", "wide.csv", *columns, "--output", "k.csv").stderr


def test_columns_of_numbers_from_several_readers_get_a_consensus_with_an_interval(command):
    true = np.random.default_rng(0).normal(70, 15, (60, 1))
    frame = pd.DataFrame(true + np.random.default_rng(1).normal(size=(60, 3)), columns=list("abc")).round(1)
    frame.loc[7, "b"] *= 10
    frame.to_csv("t.csv", index=False)
    run = command("filter", "t.csv", "--label", "a", "--label", "b", "--label", "c", "--consensus", "c.csv")
    first = pd.read_csv("c.csv").iloc[0]
    assert "Flagged 1 of 180 labels" in run.stdout and "source b" in run.stdout
    assert first["item"] == 8 and first.lower - 1 < true[7, 0] < first.upper + 1
