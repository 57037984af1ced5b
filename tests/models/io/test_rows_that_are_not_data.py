import numpy as np
import pytest

from labelsieve import InputError
from tests.support.files import assumed, flats, read, without

FLATS = flats()
HEADER, *ROWS = FLATS.to_csv(index=False).splitlines(keepends=True)
TOTAL = f"{FLATS.area.sum():.1f},{FLATS.rooms.sum()},{FLATS.price.sum():.1f}\n"
HALVES = [
    f"Subtotal,{part.area.sum():.1f},{part.rooms.sum()},{part.price.sum():.1f}\n" for part in (FLATS[:20], FLATS[20:])
]
WITH_OTHER_ROWS = {
    "a total": [*ROWS, f"Total,{TOTAL}"],
    "a total with no name": [*ROWS, f",{TOTAL}"],
    "a total of one column": [*ROWS, f",,,{FLATS.price.sum():.1f}\n"],
    "a total above": [f"All towns,{TOTAL}", *ROWS],
    "subtotals": [*ROWS[:20], HALVES[0], *ROWS[20:], HALVES[1], f"Grand total,{TOTAL}"],
    "a mean": [*ROWS, "Average,90.1,3,2100\n"],
    "footnotes": [*ROWS, "\n", "Source: the land registry\n", "Prices in euros, rounded, net, of tax, and fees\n"],
    "units": ["name,m2,count,EUR\n", *ROWS],
    "one unit": [",-,-,$\n", *ROWS],
    "further headers": ["Where?,How large?,How many rooms?,What price?\n", "{id:1},{id:2},{id:3},{id:4}\n", *ROWS],
}


@pytest.mark.parametrize("kind", WITH_OTHER_ROWS)
def test_a_row_that_is_not_data_is_named_not_judged_and_kept(kind):
    lines = [HEADER, *WITH_OTHER_ROWS[kind]]
    table = read("".join(lines))
    assert table.numeric_labels().tolist() == FLATS.price.tolist()
    assert [use.use for use in table.uses] == ["category", "number", "number", "label"]
    assert "Not data" in assumed(table)
    assert table.file.grid.lines[9] == lines.index(ROWS[9]) + 1
    assert without(table, 9).decode() == "".join(line for line in lines if line != ROWS[9])


@pytest.mark.parametrize("last", ["Total Oil,50.5,2,1100\n", "Totnes,50.5,2,99999\n", "North,,,\n", ",50.5,,1100\n"])
def test_an_odd_row_of_data_at_the_end_is_still_data(last):
    assert read("".join([HEADER, *ROWS, last])).file.rows == 41


def test_further_headers_do_not_become_classes():
    text = "Q1,Q2\nHow old?,Which town?\n{id:1},{id:2}\n" + FLATS[["area", "town"]].to_csv(index=False, header=False)
    assert read(text, "Q2").class_labels() == FLATS.town.tolist()


def test_a_header_of_numbers_is_no_row_and_an_option_settles_it_either_way():
    body = FLATS[["area", "rooms", "price"]].to_csv(index=False, header=False)
    assert read(f"400,450,protein\n{body}", "protein").file.rows == 40
    assert read(f"400,450,500\n{body}", "last").file.rows == 41
    assert read(f"400,450,500\n{body}", "500", header=True).file.rows == 40
    with pytest.raises(InputError, match="--header"):
        read(f"400,450,500\n{body}", "500")


def test_a_first_row_of_mostly_words_is_data_where_the_others_are_like_it():
    rng = np.random.default_rng(0)
    wordy = FLATS.drop(columns="rooms").assign(lift=rng.choice(["yes", "no"], 40), view=rng.choice(["sea", "yard"], 40))
    table = read(wordy[["town", "lift", "view", "area", "price"]].to_csv(index=False, header=False), "last")
    assert table.file.rows == 40 and "--header" in assumed(table)
