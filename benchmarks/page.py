"""How quickly the page responds with 100,000 rows, at the service and under `labelsieve review`."""

import tempfile
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect, sync_playwright

from benchmarks.common import show
from tests.support import samples
from tests.support.pages import downloaded, judge, ready, suspects_of
from tests.support.programs import Review, Service, program

KEY = "document.body.dispatchEvent(new KeyboardEvent('keydown', {{key: '{}', bubbles: true}}))"
ACTIONS = {
    "decide on one": KEY.format("a"),
    "move": KEY.format("ArrowDown"),
    "turn a page": "next.click()",
    "filter": "search.value = 'row 1'; search.dispatchEvent(new Event('input'))",
    "drop all that match": "document.getElementById('drop-all').click(); yes.click()",
    "clear the filter": "search.value = ''; search.dispatchEvent(new Event('input'))",
    "decide on another": KEY.format("k"),
}
TIMED = """async () => {{
    const text = () => headline.textContent + document.querySelector('#focus h2')?.textContent + shown.textContent;
    const [started, before] = [performance.now(), text()];
    {};
    do await new Promise(requestAnimationFrame); while (text() === before);
    return performance.now() - started;
}}"""


def measure(page):
    print(f"{suspects_of(page):,} suspects")
    figures = {name: page.evaluate(TIMED.format(script)) for name, script in ACTIONS.items()}
    for name, step in (("reload", lambda: (page.reload(), ready(page))), ("download", lambda: downloaded(page))):
        started = time.perf_counter()
        step()
        figures[name] = 1000 * (time.perf_counter() - started)
    return figures


def run():
    expect.set_options(timeout=600_000)
    features, labels, _ = samples.table(100_000, wrong=10_000)
    with tempfile.TemporaryDirectory() as scratch, Service() as service, sync_playwright() as playwright:
        pd.DataFrame(features, columns=list("abc")).assign(label=labels).to_csv(
            path := Path(scratch, "t.csv"), index=False
        )
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(service.url)
        judge(page, path)
        figures = {"service": measure(page)}
        with Review(path, "--per-round", 5000) as review:
            page.goto(review.url)
            ready(page)
            figures["review"] = measure(page)
    show("Milliseconds to the changed frame, with 100,000 rows", pd.DataFrame(figures).rename_axis("action"), digits=0)
