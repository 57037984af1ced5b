import pytest

from labelsieve import InputError
from tests.support.files import assumed, flats, read, without

TOWNS = {
    "gb18030": ("地区", ["北京市朝阳区", "上海市浦东", "广州市天河"], "GBK"),
    "cp932": ("地区", ["東京都の北", "おおさか南", "ヨコハマ港"], "Shift JIS"),
    "cp1250": ("miasto", ["Łąka", "Żółkiewka", "Świętochłowice"], "Windows-1250"),
    "cp1251": ("город", ["Москва", "Самара", "Новгород"], "Windows-1251"),
    "cp1252": ("Stadt", ["Köln", "München", "Düsseldorf"], "Windows-1252"),
}


@pytest.mark.parametrize("encoding", TOWNS)
def test_text_in_another_encoding_is_read_named_and_written_back(encoding):
    name, towns, known_as = TOWNS[encoding]
    content = flats().assign(**{name: (towns * 14)[:40]}).to_csv(index=False).encode(encoding)
    table = read(content, name)
    assert table.class_labels()[:3] == towns and known_as in assumed(table)
    assert without(table, 39) == b"".join(content.splitlines(keepends=True)[:-1])


def test_any_other_encoding_can_be_stated():
    content = "x,πόλη\n1,Αθήνα\n2,Πάτρα\n".encode("cp1253")
    assert read(content, "last", encoding="cp1253").class_labels() == ["Αθήνα", "Πάτρα"]
    for wrong in ("utf-8", "no such", "rot13", "\0"):
        with pytest.raises(InputError, match="--encoding"):
            read(content, "last", encoding=wrong)


@pytest.mark.parametrize("row", [0, 1000, 1999])
@pytest.mark.parametrize("name", ["北京", "é", "港"])
def test_valid_utf8_is_utf8_however_little_of_it_is_not_ascii(row, name):
    frame = flats(2000)
    frame.loc[row, "town"] = name
    table = read(frame.to_csv(index=False), "town")
    assert table.class_labels()[row] == name and not table.assumed


@pytest.mark.parametrize("separator", [";", ",", "\t"])
def test_points_between_thousands_are_told_by_the_columns_other_numbers(separator):
    frame = flats(200).round().astype({"area": int, "price": int})
    dotted = frame.assign(price=[f"{price:,}".replace(",", ".") for price in frame.price])
    table = read(dotted.to_csv(index=False, sep=separator))
    assert table.numeric_labels().tolist() == frame.price.tolist() and "as thousands" in assumed(table)


def test_three_decimals_beside_whole_numbers_of_their_size_stay_decimals():
    assert read("x;price\n1;1.402\n2;3\n3;2.848\n4;2\n").numeric_labels().tolist() == [1.402, 3, 2.848, 2]


@pytest.mark.parametrize(
    "classes", [["AABB", "AaBb", "aabb"], ["NA", "EU", "APAC"], ["Na", "K", "Ca"], ["a", "A", "b"]]
)
def test_classes_that_only_look_like_spellings_or_gaps_are_kept(classes):
    assert read("x,label\n" + "".join(f"1,{name}\n" for name in classes * 3), "label").class_labels() == classes * 3


def test_a_merging_of_spellings_is_reported_and_can_be_turned_off():
    text = "town,label\nBonn,cat\nbonn,Cat\nBonn,cat\nUlm,dog\nUlm,N/A\n"
    table = read(text, "label")
    assert table.class_labels() == ["cat", "cat", "cat", "dog", None] and table.uses[0].note == "2 values"
    assert all(said in assumed(table) for said in ("'Cat' as 'cat'", "'bonn' as 'Bonn'", "'N/A' as no label"))
    assert read(text, "label", exact_names=True).class_labels() == ["cat", "Cat", "cat", "dog", "N/A"]


@pytest.mark.parametrize("opened", ['"big', 'a 12" pan', '"quoted" and more'])
def test_stray_quotes_swallow_no_rows(opened):
    frame = flats().assign(note="plain")
    frame.loc[[3, 8], "note"] = opened, 'ends in"'
    lines = ["\t".join(map(str, row)) + "\n" for row in [frame.columns, *frame.to_numpy()]]
    assert read("".join(lines)).numeric_labels().tolist() == frame.price.tolist()


def test_a_long_cell_is_one_cell():
    frame = flats().assign(note=["word, " * 100_000] + ["short"] * 39)
    assert read(frame.to_csv(index=False)).numeric_labels().tolist() == frame.price.tolist()
