import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support import samples
from tests.support.programs import Service

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def drop(page, name, text):
    transfer = page.evaluate_handle(
        "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t }",
        [name, text],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})


def download(page, kind):
    with page.expect_download() as started:
        page.click(f"[data-download={kind}]")
    return started.value


def test_from_a_dropped_file_to_the_kept_rows_with_markup_shown_as_text(page, service):
    features, labels, _ = samples.table(150, wrong=4)
    text = (
        pd.DataFrame({"price": labels, MARKUP: features[:, 0], "b": features[:, 1]})
        .round(3)
        .to_csv(index=False, sep=";")
    )
    page.goto(service.url)

    drop(page, f"{MARKUP}.csv", text)
    page.select_option("#label", "price")
    page.click("#run")

    expect(page.locator("#headline")).to_contain_text("4 of 150 rows flagged")
    expect(page.locator("#file-name")).to_contain_text(MARKUP)
    expect(page.locator("#used")).to_contain_text(MARKUP)
    page.click("th >> text=Row >> nth=0")
    expect(page.locator("#suspects td:first-child")).to_have_text(["1", "2", "3", "4"])
    lines = text.splitlines()
    assert download(page, "kept").path().read_text().splitlines() == lines[:1] + lines[5:]


def test_the_sample_is_one_click_and_the_download_follows_the_cut(page, service):
    page.goto(service.url)
    page.click("#sample")
    expect(page.locator("#headline")).to_contain_text("of 442 rows flagged")
    automatic = page.locator("#suspects tr").count()

    page.fill("#cut", "0.9")

    shown = sorted(int(row) for row in page.locator("#suspects td:first-child").all_inner_texts())
    assert automatic > len(shown) > 0
    assert pd.read_csv(download(page, "report").path()).query("flagged").row.tolist() == shown


def test_an_unusable_file_gets_its_message(page, service):
    page.goto(service.url)
    drop(page, "t.csv", "a,b\n1,2\n3,4,5\n")
    expect(page.locator("#error")).to_contain_text("Line 3 has 3 cells")


def test_a_hundred_thousand_rows_add_no_more_to_the_page_than_a_few_do(page, service):
    """The page stays responsive because its work is bounded; benchmarks/table_page.py times it."""
    page.goto(service.url)
    answer = service.http.post(
        "/v1/filter-regression", files={"file": service.http.get("/sample.csv").content}, data={"label": "progression"}
    ).json()
    rows = np.arange(100_000) % 442
    large = {name: np.array(value)[rows].tolist() if np.size(value) == 442 else value for name, value in answer.items()}
    page.route("**/v1/filter-regression", lambda route: route.fulfill(json=large))

    page.click("#sample")
    expect(page.locator("#headline")).to_contain_text("of 100,000 rows flagged")
    page.fill("#cut", "0.01")
    page.click("#next")

    expect(page.locator("#shown")).to_contain_text("51 to 100 of")
    assert page.locator("*").count() < 600


def test_it_asks_for_the_key_and_then_goes_on(page):
    with Service("--api-key", "the-key") as locked:
        page.goto(locked.url)
        page.click("#sample")
        page.fill("#key", "another")
        page.press("#key", "Enter")
        expect(page.locator("#error")).to_contain_text("does not know that key")
        page.fill("#key", "the-key")
        page.press("#key", "Enter")
        expect(page.locator("#headline")).to_contain_text("of 442 rows flagged")
        expect(page.locator("#sign-in")).to_be_hidden()
