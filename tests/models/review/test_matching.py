import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelsieve import InputError
from labelsieve.review.corrected_table import corrected_table
from labelsieve.review.corrections import Corrections
from labelsieve.review.matching import why_unmatched

CLASSES = ["ant", "bee", "cat"]


def table_of(rows=30):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"x": rng.normal(size=rows), "town": rng.choice(["N", "S"], rows), "label": CLASSES * (rows // 3)}
    )


@given(
    decisions=st.dictionaries(st.integers(0, 29), st.sampled_from([*CLASSES, None]), min_size=1),
    order=st.permutations(range(30)),
    names=st.permutations([*CLASSES, "dog", "eel"]),
    ending=st.sampled_from(["csv", "parquet", "xlsx"]),
)
def test_decisions_follow_rows_through_any_order_names_and_format(
    opened, tmp_path_factory, decisions, order, names, ending
):
    table, folder, renamed = table_of(), tmp_path_factory.mktemp("t"), dict(zip(CLASSES, names, strict=False))
    table.to_csv(folder / "t.csv")
    before = opened(folder / "t.csv", decide=decisions)
    later = table.iloc[order, ::-1].replace({"label": renamed}).assign(added=1).reset_index(drop=True)
    getattr(later, f"to_{ending.replace('xlsx', 'excel')}")(folder / f"later.{ending}")

    after = opened(folder / f"later.{ending}", before)

    assert after.decided == {order.index(row): renamed.get(label) for row, label in decisions.items()}
    assert after.items.digest == before.items.digest


def test_a_changed_row_or_label_matches_nothing_until_it_is_back(opened, tmp_path):
    (table := table_of()).to_csv(path := tmp_path / "t.csv", index=False)
    before = opened(path, decide={0: "bee", 1: None, 2: "ant", 3: "bee"})
    changed = table.copy()
    changed.loc[0, "x"], changed.loc[1, "label"], changed.loc[2, "label"] = 9, "cat", "ant"
    changed.to_csv(path, index=False)

    after = opened(path, before)

    assert (after.decided, after.changes) == ({2: "ant", 3: "bee"}, {3: "bee"})
    assert [why_unmatched(one, after.items)[:9] for one in after.corrections.decisions[:2]] == [
        "It is no ",
        "Its label",
    ]
    assert after.items.digest != before.items.digest
    table.to_csv(path, index=False)
    assert opened(path, after).changes == before.changes


def test_a_decision_passes_to_no_copy_of_its_row_when_the_corrected_file_is_opened(opened, tmp_path):
    pd.concat([table_of(12)] * 3).to_csv(path := tmp_path / "t.csv", index=False)
    before = opened(path, decide={12: None, 13: "cat"})
    assert before.changes == {12: None, 13: "cat"}
    path.write_bytes(corrected_table(before, values_alone=False))
    after = opened(path, before)
    assert (after.changes, after.decided) == ({}, {12: "cat"})


def test_a_row_with_an_id_is_not_taken_for_its_twin(opened, tmp_path):
    table = pd.concat([table_of(12)] * 2).assign(id=range(24))
    table[:13].to_csv(path := tmp_path / "t.csv", index=False)
    before = opened(path, decide={1: None})
    table[2:].to_csv(path, index=False)
    assert opened(path, before).decided == {}


def test_a_class_that_the_decisions_emptied_is_not_taken_for_renamed(opened, tmp_path):
    (table := table_of()).loc[[0, 3], "label"] = "atn"
    table.to_csv(original := tmp_path / "t.csv", index=False)
    before = opened(original, decide={0: "ant", 3: "ant"})
    (corrected := tmp_path / "corrected.csv").write_bytes(corrected_table(before, values_alone=False))
    assert opened(original, opened(corrected, before)).changes == before.changes


def test_votes_with_no_other_column_are_known_by_their_row(opened, tmp_path):
    votes = pd.DataFrame({"ann": [*CLASSES, "ant"], "bob": ["ant"] * 4, "cy": [*CLASSES, "cat"]})
    votes.to_csv(path := tmp_path / "t.csv")
    before = opened(path, decide={4: "bee"}, label=list(votes))
    votes[::-1].to_csv(path)
    assert [opened(path, before, label=list(votes)).items.name(7), before.items.name(4)] == ["row 3, bob", "row 2, bob"]
    assert opened(path, before, label=list(votes)).changes == {7: "bee"}


def test_a_renamed_column_is_followed(opened, tmp_path):
    table_of().to_csv(path := tmp_path / "t.csv", index=False)
    before = opened(path, decide={1: None})
    table_of().rename(columns={"x": "size", "label": "kind"}).to_csv(path, index=False)
    assert opened(path, before, label="kind").changes == {1: None}


def test_a_column_that_was_added_before_the_first_decision_counts_as_content(opened, tmp_path):
    table_of().to_csv(path := tmp_path / "t.csv", index=False)
    earlier = opened(path)
    table_of().assign(added=1).to_csv(path, index=False)
    assert opened(path, earlier).with_decisions_of(earlier).corrections.columns == ["x", "town", "added"]


def test_a_renamed_tag_is_followed(opened, tmp_path):
    table = table_of().assign(label=["a;b", "a", "c;b"] * 10)
    table.to_csv(path := tmp_path / "t.csv", index=False)
    before = opened(path, decide={1: ["a", "c"], 0: ["b"]}, tags=";")
    table.assign(label=table.label.str.replace("c", "sea")).to_csv(path, index=False)
    assert opened(path, before, tags=";").changes == {1: ["a", "sea"], 0: ["b"]}


def test_decisions_about_one_column_are_not_applied_to_another(opened, tmp_path):
    table_of().to_csv(path := tmp_path / "t.csv", index=False)
    with pytest.raises(InputError, match="about the column 'label'"):
        opened(path, opened(path, decide={0: None}), label="town")
    table_of().assign(x=0).rename(columns={"label": "kind"}).to_csv(other := tmp_path / "other.csv", index=False)
    with pytest.raises(InputError, match="about the column 'label'"):
        opened(other, opened(path, decide={0: None}), label="kind")


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format_version": 3}', "upgrade"), ("{", "not a corr"), ('{"images": []}', "not a corr")],
)
def test_a_file_that_cannot_be_understood_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        Corrections.read(content, "It")
