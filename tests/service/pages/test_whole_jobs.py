"""From a file to its corrected copy at the service's page, for each kind of label."""

import json
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.datasets import load_iris

from tests.support import samples
from tests.support.pages import MARKUP, downloaded, headline_is, is_too_wide, judge, ready, suspects_of, verdicts
from tests.support.programs import Service


def accept_flagged(page):
    page.check("#filter-flagged")
    page.click("#accept-all")
    page.click("#yes")
    expect(page.locator("#advice")).to_be_visible()


def test_numbers_by_keyboard_alone_change_their_cells_and_no_other_byte(page, service, tmp_path):
    features, labels, _ = samples.table(150, wrong=4)
    table = pd.DataFrame({MARKUP: features[:, 0], "b": features[:, 1], "price": labels}).round(2)
    table.to_csv(path := tmp_path / "t.csv", index=False, sep=";", decimal=",", lineterminator="\r\n")
    page.goto(service.url)
    judge(page, path)
    expect(page.locator(".cells")).to_contain_text(MARKUP)
    expect(page.locator(".cells th[scope=col]")).to_have_count(4)
    expect(page.locator("#reason")).to_contain_text("rows like it")
    rows = [int(place.split()[1]) for place in page.locator(".place").all_inner_texts()[:4]]
    suggested = page.locator(".suggested").first.inner_text()

    page.keyboard.type("akd")
    headline_is(page, 1, 3, suspects := suspects_of(page))
    page.keyboard.type("c1,5\n")
    expect(page.locator("#error")).to_contain_text("cannot be read as one of the numbers")
    page.fill("#other", "")
    page.keyboard.type("1.5\n")
    expect(verdicts(page).nth(3)).to_have_text("Now 1.5")
    page.focus("#download")
    with page.expect_download() as started:
        page.keyboard.press("Enter")

    lines = path.read_bytes().decode().splitlines(keepends=True)
    for row, label in ((rows[0], suggested), (rows[3], "1.5")):
        lines[row] = f"{lines[row].rpartition(';')[0]};{label.replace('.', ',')}\r\n"
    del lines[rows[2]]
    assert sorted(rows) == [1, 2, 3, 4] and suspects < 15
    assert started.value.path().read_bytes().decode() == "".join(lines)
    assert started.value.suggested_filename == "t-price-corrected.csv"


def test_classes_by_mouse_alone_and_a_decision_changed_in_a_later_round(page, service, tmp_path):
    iris = load_iris(as_frame=True)
    table = iris.data.assign(species=(true := iris.target_names[iris.target]))
    table.loc[[3, 20, 60, 120, 140], "species"] = ["virginica", "versicolor", "setosa", "setosa", "setosa"]
    table.to_excel(path := tmp_path / "iris.xlsx", index=False)
    page.goto(service.url)
    judge(page, path)
    expect(page.locator("#subject")).to_have_text("species in iris.xlsx: 150 labels, as classes")
    first, suspects = int(page.inner_text("#focus h2").split()[1]) - 1, suspects_of(page)

    page.dblclick("#drop")
    headline_is(page, 1, 1, suspects)
    accept_flagged(page)
    page.click("#next-round")
    expect(page.locator("#headline")).to_contain_text("Round 2")
    ready(page)
    page.click("#tab-decisions")
    expect(verdicts(page).first).to_have_text("Dropped")
    page.select_option("#pick", true[first])
    page.click("#set")
    expect(verdicts(page).first).to_have_text(f"Now {true[first]}")

    pd.testing.assert_frame_equal(pd.read_excel(downloaded(page).path(), engine="openpyxl"), table.assign(species=true))


def test_texts_are_shown_whole_and_as_text(page, service, tmp_path):
    texts, topics, wrong = samples.tickets(wrong=9)
    rows = [{"ticket": f"{text} {MARKUP}", "topic": topic} for text, topic in zip(texts, topics, strict=True)]
    (path := tmp_path / "tickets.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    page.goto(service.url)
    judge(page, path)
    row = int(page.inner_text("#focus h2").split()[1]) - 1
    expect(page.locator(".cells tr:last-child td").first).to_have_text(rows[row]["ticket"])

    accept_flagged(page)

    corrected = pd.read_json(downloaded(page).path(), lines=True)
    assert (corrected.topic != topics).tolist() == wrong.tolist()
    assert corrected.ticket.tolist() == [row["ticket"] for row in rows]


def test_a_folder_of_images_comes_back_with_each_in_its_class(page, service, backbone_path, tmp_path):
    images, labels, wrong = samples.pictures(60, wrong=6)
    samples.write_image_folder(tmp_path / "shapes", images, labels)
    page.goto(service.url)
    judge(page, tmp_path / "shapes")
    expect(page.locator(".pictures img")).to_have_count(4)
    page.keyboard.press("l")
    page.wait_for_function("() => document.querySelector('#enlarged img')?.naturalWidth > 300")
    page.keyboard.press("Escape")

    page.keyboard.press("Shift+A")
    page.keyboard.press("Enter")
    headline_is(page, 1, 6, 6)

    archive = zipfile.ZipFile(downloaded(page).path())
    classes = {archive.read(name): name.partition("/")[0] for name in archive.namelist()}
    assert [classes[image] != label for image, label in zip(images, labels, strict=True)] == wrong.tolist()


def test_tags_and_annotators_columns(page, service, tmp_path):
    points, tags, _ = samples.tagged(300, wrong=8)
    pd.DataFrame(points).add_prefix("x").assign(tags=tags).to_parquet(tmp_path / "tags.parquet")
    page.goto(service.url)
    judge(page, tmp_path / "tags.parquet")
    row = int(page.inner_text("#focus h2").split()[1]) - 1
    page.keyboard.type("cbrand new\n")
    page.keyboard.press("Enter")
    expect(verdicts(page).first).to_have_text("Now brand new")
    corrected = pd.read_parquet(downloaded(page).path()).tags.map(list).tolist()
    assert corrected == [*tags[:row], ["brand new"], *tags[row + 1 :]]

    wide = samples.votes(200).pivot(index="item", columns="annotator", values="label")
    wide.to_csv(tmp_path / "votes.csv")
    page.set_input_files("#file", tmp_path / "votes.csv")
    page.click("#more")
    page.select_option("#annotators", list(wide))
    page.click("#run")
    ready(page)
    page.click("#drop")
    headline_is(page, 1, 1, suspects_of(page))
    assert pd.read_csv(downloaded(page).path(), index_col=0).count().sum() == wide.count().sum() - 1


def test_a_workbook_of_two_sheets_with_two_codes_and_an_unreadable_label(page, service, tmp_path):
    features, labels, _ = samples.table(80)
    table = pd.DataFrame(features).add_prefix("x").assign(weight=[-999, -888, "heavy", *labels[3:]])
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as workbook:
        pd.DataFrame({"note": ["Weighed in May"]}).to_excel(workbook, sheet_name="Notes", index=False)
        table.to_excel(workbook, sheet_name="Data", index=False)
    page.goto(service.url)
    page.set_input_files("#file", path)
    expect(page.locator("#file-name")).to_have_text("two.xlsx: 1 row, 1 column")
    page.select_option("#sheet", "Data")
    expect(page.locator("#label")).to_have_value("weight")
    page.click("#more")
    page.fill("#missing", "-999, -888")
    page.click("#run")

    page.click("#tab-unjudged")
    expect(page.locator("#cards .given")).to_have_text(["-999", "-888", "heavy"])
    page.click("#cards .item >> nth=2")
    page.keyboard.type("c4.25\n")
    expect(verdicts(page).last).to_have_text("Now 4.25")
    sheets = pd.read_excel(downloaded(page).path(), engine="openpyxl", sheet_name=None)
    assert list(sheets) == ["Notes", "Data"] and sheets["Data"].weight[:3].tolist() == [-999, -888, 4.25]


def test_long_names_fit_a_narrow_window_and_what_matters_stays_on_screen(page, service, tmp_path):
    points, classes, _ = samples.blobs(200, wrong=8)
    names = [f"{'a_very_long_class_name_' * 4}{name}" for name in classes]
    pd.DataFrame(points).add_prefix("column" * 30).assign(**{"label" * 40: names}).to_csv(
        tmp_path / "t.csv", index=False
    )
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(service.url)
    assert page.locator("#file-name").bounding_box()["width"] > 250
    judge(page, tmp_path / "t.csv")
    given = page.locator("#cards .given").first
    assert not is_too_wide(page) and given.inner_text() in names and given.bounding_box()["height"] > 30

    page.locator("#cards .item").last.scroll_into_view_if_needed()
    page.keyboard.press("d")
    expect(page.locator("#reason")).to_be_in_viewport()
    page.keyboard.type("k" * (suspects := suspects_of(page)) + "d")
    expect(page.locator("#advice")).to_be_in_viewport()
    expect(verdicts(page)).to_have_text(["Kept"] * suspects)
    page.keyboard.type("tt")
    colour = "() => getComputedStyle(document.querySelector('svg .usual')).fill"
    light = page.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(colour) != light and not is_too_wide(page)


def test_a_hundred_thousand_rows_add_no_more_to_the_page_than_a_few_do(page, service, tmp_path):
    """The page stays responsive because its work is bounded; benchmarks/page.py times it."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.integers(10**6, size=100_000)})
    table.assign(label=np.where((table.x > 5e5) != (rng.random(len(table)) < 0.06), "high", "low")).to_csv(
        tmp_path / "t.csv", index=False
    )
    page.goto(service.url)
    page.set_input_files("#file", tmp_path / "t.csv")
    page.click("#run")
    expect(page.locator("#activity")).to_contain_text("%")
    page.click("#cancel")
    expect(page.locator("#activity")).to_be_hidden()
    assert page.inner_text("#error") == "" and page.locator("main").count() == 0

    page.click("#run")
    headline_is(page, 1, 0, "5,000")
    page.click("#next")
    page.set_viewport_size({"width": 1000, "height": 800})
    expect(page.locator("#shown")).to_have_text("49 to 96 of 5,000")
    assert page.locator("*").count() < 800
    page.click("#drop-all")
    page.click("#yes")
    headline_is(page, 1, "5,000", "5,000")
    assert len(pd.read_csv(downloaded(page).path())) == 95_000


def test_a_message_names_the_cause_in_the_pages_own_words(page, service):
    page.goto(service.url)
    transfer = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 't.csv')); return t }",
        "a,b\n1,2\n3,4,5\n",
    )
    page.dispatch_event("#chooser", "drop", {"dataTransfer": transfer})
    expect(page.locator("#error")).to_contain_text("Line 3 has 3 cells")
    page.set_input_files("#file", {"name": "t.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"})
    expect(page.locator("#label")).to_have_value("b")
    page.fill("#encoding", "nonesuch")
    page.keyboard.press("Tab")
    expect(page.locator("#error")).to_contain_text("give “Encoding” the name")


def test_it_asks_for_the_key_and_then_goes_on(page):
    with Service("--api-key", "the-key") as locked:
        page.goto(locked.url)
        page.click("#sample")
        page.fill("#key", "another")
        page.press("#key", "Enter")
        expect(page.locator("#error")).to_contain_text("does not know that key")
        page.fill("#key", "the-key")
        page.press("#key", "Enter")
        expect(page.locator("#subject")).to_contain_text("442 labels, as numbers")
        expect(page.locator("#sign-in")).to_be_hidden()
