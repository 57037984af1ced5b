"""No decision is lost or misapplied, at the service's page or at the review's."""

import json
import os
import shutil
from contextlib import ExitStack

import httpx
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.pages import MARKUP, downloaded, headline_is, judge, ready, suspects_of, verdicts
from tests.support.programs import Review, run_labelsieve


@pytest.fixture
def table(tmp_path):
    points, classes, _ = samples.blobs(150, wrong=6)
    pd.DataFrame(points).add_prefix("x").assign(label=classes).to_csv(tmp_path / "t.csv", index=False)
    return tmp_path / "t.csv"


@pytest.fixture
def folder(tmp_path):
    images, labels, _ = samples.pictures(60, wrong=6)
    samples.write_image_folder(tmp_path / "images", images, [MARKUP if label == "disc" else label for label in labels])
    return tmp_path / "images"


def labels_by_content(folder):
    return {path.read_bytes(): path.relative_to(folder).parts[0] for path in folder.rglob("*.png")}


@pytest.mark.parametrize("host", ["service", "review"])
def test_two_tabs_neither_overwrite_nor_undo_each_other_and_a_reload_keeps_all(page, service, table, host):
    with ExitStack() as stack:
        other = page.context.new_page()
        if host == "service":
            page.goto(service.url)
            judge(page, table)
            other.goto(service.url)
            other.click("text=Go on")
        else:
            page.goto(url := stack.enter_context(Review(table)).url)
            other.goto(url)
        ready(page), ready(other)
        suspects = suspects_of(page)

        page.keyboard.press("k")
        headline_is(page, 1, 1, suspects)
        other.keyboard.press("d")
        expect(other.locator("#error")).to_contain_text("Another tab")
        other.keyboard.press("ArrowRight")
        other.keyboard.press("d")
        headline_is(page, 1, 2, suspects)
        page.reload()
        ready(page)
        expect(page.locator("#cards [aria-current=true] .verdict")).to_be_empty()
        page.keyboard.type("uu")

        for tab in (page, other):
            expect(verdicts(tab)).to_have_text(["", "Dropped", *[""] * (suspects - 2)])


def test_at_the_service_decisions_follow_a_file_that_is_edited_and_then_renamed(page, service, table):
    page.goto(service.url)
    judge(page, table)
    rows = [int(place.split()[1]) - 1 for place in page.locator(".place").all_inner_texts()[:3]]
    page.keyboard.type("add")
    headline_is(page, 1, 3, suspects_of(page))
    first, accepted = pd.read_csv(table), page.locator(".suggested").first.inner_text()

    page.select_option("#label", "x0")
    expect(page.locator("#download")).to_be_hidden()
    page.select_option("#label", "label")
    edited = first.assign(label=first.label.astype(str) + "s", note="seen")
    edited.loc[rows[2], "x0"] += 1
    edited.sample(frac=1, random_state=0).to_csv(table, index=False)
    os.utime(table, (0, 0))
    page.click("#run")
    expect(page.locator("#error")).to_contain_text("has changed on disk. Choose it again")
    judge(page, table.rename(table.with_name("renamed.csv")), "label")

    expect(page.locator("#headline")).to_contain_text("Round 2")
    expect(page.locator("#lost")).to_contain_text("1 decision can no longer be matched")
    ready(page)
    edited.loc[rows[0], "label"] = f"{accepted}s"
    expected = edited.sample(frac=1, random_state=0).drop(rows[1]).reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv(downloaded(page).path()), expected)

    page.click("#tab-decisions")
    shutil.copy(downloaded(page, "#save-decisions").path(), table.with_name("renamed.csv.corrections.json"))
    run = run_labelsieve("review", "renamed.csv", "--export", "clean.csv", cwd=table.parent)
    assert "1 decision can no longer be matched" in run.stderr
    pd.testing.assert_frame_equal(pd.read_csv(table.with_name("clean.csv")), expected)


def test_another_file_of_the_same_name_is_another_review(page, service, table):
    page.goto(service.url)
    judge(page, table)
    page.keyboard.press("d")
    headline_is(page, 1, 1, suspects := suspects_of(page))
    (folder := table.with_name("other")).mkdir()
    pd.read_csv(table).eval("x0 = x0 + 1").to_csv(folder / table.name, index=False)

    (other := page.context.new_page()).goto(service.url)
    judge(other, folder / table.name)
    other.keyboard.type("kk")
    headline_is(other, 1, 2, suspects_of(other))
    judge(other, shutil.copy(table, table.with_name("copy.csv")))

    headline_is(other, 1, 1, suspects)
    assert downloaded(page).path().read_bytes() == downloaded(other).path().read_bytes() != table.read_bytes()


def test_you_can_stop_outlasts_neither_an_undo_nor_new_rows(page, table):
    with Review(table) as review:
        page.goto(review.url)
        ready(page)
        page.keyboard.press("Shift+A")
        page.keyboard.press("Enter")
        expect(page.locator("#advice")).to_contain_text("another may find more")
        page.keyboard.press("n")
        expect(page.locator("#advice")).to_contain_text("You can stop")
        expect(page.locator("#undo")).to_be_disabled()

        table.write_text(table.read_text() + "7,0,0,0,0,0,1\n")
        page.reload()
        expect(page.locator("#headline")).to_contain_text("Round 3")
        expect(page.locator("#subject")).to_contain_text("151 labels")


def test_a_killed_review_resumes_through_renames_and_ends_in_a_corrected_set(page, folder, backbone_path):
    originals = labels_by_content(folder)
    with Review(folder, "--model", backbone_path) as review:
        page.goto(review.url)
        headline_is(page, 1, 0, 6)
        expect(page.locator("#cards .item").first).to_contain_text(MARKUP)
        page.keyboard.type("akdau")
        expect(verdicts(page).nth(2)).to_have_text("Dropped")
        expect(page.locator("#cards [aria-current=true] .verdict")).to_be_empty()
        headline_is(page, 1, 3, 6)
        names = [place.rpartition(" ·")[0] for place in page.locator(".place").all_inner_texts()]
        suspects = [(folder / name).read_bytes() for name in names]
        assert "Another review" in run_labelsieve("review", folder, "--model", backbone_path).stderr
    expect(page.locator("#error")).to_contain_text("does not answer")
    assert labels_by_content(folder) == originals

    (folder / "stripes").rename(folder / "bars")
    for number, path in enumerate(sorted(folder.glob("*/*.png"))):
        (path.parent / "moved").mkdir(exist_ok=True)
        path.rename(path.parent / "moved" / f"{99 - number}.png")
    with Review(folder, "--model", backbone_path) as review:
        page.goto(review.url)
        headline_is(page, 1, 3, 6)
        page.route("**/state*", lambda route: route.abort(), times=2)
        expect(page.locator("#error")).to_contain_text("does not answer")
        expect(page.locator("#error")).to_be_hidden()
        assert page.locator(".pictures img").first.evaluate("image => image.decode().then(() => image.naturalWidth)")
        page.keyboard.type("aaa")
        expect(page.locator("#advice")).to_contain_text("another may find more")
        page.keyboard.press("n")
        expect(page.locator("#advice")).to_contain_text("You can stop")
        headline_is(page, 2, 0, 0)

    expected = labels_by_content(folder)
    for image in (suspects[0], *suspects[3:]):
        expected[image] = MARKUP if expected[image] == "bars" else "bars"
    del expected[suspects[2]]
    run_labelsieve("review", folder, "--export", folder.with_name("clean"))
    assert labels_by_content(folder.with_name("clean")) == expected

    # Another image under a decided one's name is new, and misfiled.
    [dropped] = (path for path in folder.rglob("*.png") if path.read_bytes() == suspects[2])
    images, labels, _ = samples.pictures(8, seed=5)
    dropped.write_bytes(images[labels.index("disc" if "bars" in dropped.parts else "stripes")])
    with Review(folder, "--model", backbone_path) as review:
        page.goto(review.url)
        headline_is(page, 3, 0, 1)
        page.click("#lost button")
        expect(page.locator("#cards")).to_contain_text("no longer in the data")
    assert json.loads(folder.with_name("images.corrections.json").read_text())["format_version"] == 2


def test_a_round_on_this_machine_can_be_cancelled_and_started_again(page, folder):
    with Review(folder, "--recipe", "auto") as review:
        page.goto(review.url)
        expect(page.locator("#activity")).to_contain_text("%")
        page.click("#cancel")
        expect(page.locator("#headline")).to_have_text("Not judged yet")
        expect(page.locator("#activity")).to_be_hidden()
        page.click("#next-round")
        expect(page.locator("#activity")).to_be_visible()
        expect(page.locator("#activity")).to_be_hidden(timeout=400_000)  # a whole training, on cores that are shared
        expect(page.locator("#error")).to_be_hidden()
        expect(page.locator("#headline")).to_contain_text("Round 1")


def test_another_site_can_neither_read_nor_post(page, table, service):
    with Review(table) as review, httpx.Client(trust_env=False) as http:
        page.goto(review.url)
        ready(page)
        state = http.get(f"{review.url}state").json()
        page.goto(f"{service.url}/healthz")  # another origin, which here even knows the secret
        outcome = page.evaluate(
            """async (url) => {
                await fetch(`${url}rounds`, { method: "POST", mode: "no-cors" }).catch(() => {});
                return (await Promise.allSettled([fetch(`${url}view`)]))[0].status;
            }""",
            review.url,
        )
        assert outcome == "rejected" and http.get(f"{review.url}state").json() == state
        assert http.get(f"{review.url}state", headers={"Host": "rebound.example"}).status_code == 403
        assert http.get(review.url.rsplit("/", 2)[0] + "/state").status_code == 403
