import json

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import samples
from tests.support.programs import Review, run_labelsieve

MARKUP = "<script>alert(1)<script><img src=x onerror=alert(2)>"


@pytest.fixture
def folder(tmp_path):
    images, labels, _ = samples.pictures(60, wrong=6)
    samples.write_image_folder(tmp_path / "images", images, [MARKUP if label == "disc" else label for label in labels])
    return tmp_path / "images"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.png")}


def test_a_killed_review_resumes_with_every_decision_and_ends_in_a_corrected_set(page, folder, backbone_path):
    originals, verdicts = contents(folder), page.locator(".verdict")
    with Review(folder, "--model", backbone_path) as review:
        page.goto(review.url)
        expect(page.locator("#headline")).to_have_text("Round 1: 0 of 6 suspects decided")
        expect(page.locator("figure").first).to_contain_text(MARKUP)
        for key in "akdau":
            page.keyboard.press(key)
        expect(page.locator("#headline")).to_have_text("Round 1: 3 of 6 suspects decided")
        page.wait_for_load_state("networkidle")
        expect(verdicts.nth(3)).to_be_empty()
        before = verdicts.all_inner_texts()
        assert before[0].startswith("Now ") and before[1:] == ["Kept", "Discarded", "", "", ""]
        assert "Another review" in run_labelsieve("review", folder, "--model", backbone_path).stderr

    with Review(folder, "--model", backbone_path) as review:
        page.goto(review.url)
        expect(verdicts).to_have_text(before)
        page.keyboard.press("c")
        page.keyboard.type("STRIPES\n")
        page.keyboard.type("aa")
        expect(page.locator("#advice")).to_contain_text("another may find more")
        assert page.locator("img").first.evaluate("image => image.naturalWidth") > 0
        page.keyboard.press("n")
        expect(page.locator("#advice")).to_contain_text("You can stop")
        expect(page.locator("#headline")).to_contain_text("Round 2: 0 of 0")

    run_labelsieve("review", folder, "--export", folder.with_name("clean"))
    saved = json.loads(folder.with_name("images.corrections.json").read_text())
    labels = {decision["path"]: decision["label"] for decision in saved["decisions"]}
    expected = {(labels.get(str(path), path.parent.name), path.name): image for path, image in originals.items()}
    assert (saved["format_version"], len(labels)) == (1, 6)
    assert {path.parts: image for path, image in contents(folder.with_name("clean")).items()} == {
        place: image for place, image in expected.items() if place[0]
    }
    assert contents(folder) == originals


def test_another_site_can_neither_read_nor_post(page, folder, backbone_path, service):
    with Review(folder, "--model", backbone_path) as review, httpx.Client(trust_env=False) as http:
        page.goto(review.url)
        expect(page.locator("#headline")).to_contain_text("Round 1: 0 of")
        state = http.get(f"{review.url}state").json()
        page.goto(f"{service.url}/healthz")  # another origin, which here even knows the secret
        outcomes = page.evaluate(
            """async ([url, index]) => {
                const image = Object.assign(new Image(), { src: `${url}images/0` });
                const body = JSON.stringify({ index, label: null });
                await fetch(`${url}decisions`, { method: "POST", mode: "no-cors", body }).catch(() => {});
                await fetch(`${url}rounds`, { method: "POST", mode: "no-cors" }).catch(() => {});
                return (await Promise.allSettled([fetch(`${url}state`), image.decode()])).map(({ status }) => status);
            }""",
            [review.url, state["suspects"][0]["index"]],
        )
        assert outcomes == ["rejected", "rejected"]
        assert http.get(f"{review.url}state").json() == state
        assert http.get(f"{review.url}state", headers={"Host": "rebound.example"}).status_code == 403
        assert http.get(review.url.rsplit("/", 2)[0] + "/state").status_code == 403
