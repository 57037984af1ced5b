"""How quickly the table page responds with 100,000 rows, and how quickly --help prints."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.common import show
from tests.support import samples
from tests.support.programs import LABELSIEVE, Service, program

ACTIONS = {
    "move the cut": "cut.value = 0.05; cut.dispatchEvent(new Event('input'))",
    "sort the list": "document.querySelector('th button').click()",
    "turn a page": "document.getElementById('next').click()",
}
TIMED = """async () => {{
    const started = performance.now();
    {};
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
}}"""


def seconds_for(*command):
    def once():
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    return min(once() for _ in range(5))


def run():
    features, labels, _ = samples.table(100_000, wrong=20_000)
    with tempfile.TemporaryDirectory() as scratch, Service() as service, sync_playwright() as playwright:
        pd.DataFrame(features, columns=list("abc")).assign(label=labels).to_csv(Path(scratch, "t.csv"), index=False)
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.goto(service.url)
        page.set_input_files("#file", Path(scratch, "t.csv"))
        page.click("#run")
        page.wait_for_selector("#suspects tr")
        figures = {name: page.evaluate(TIMED.format(script)) for name, script in ACTIONS.items()}
        print(page.inner_text("#headline"))
    show(
        "The page with 100,000 rows",
        pd.Series(figures, dtype=float).rename_axis("action").to_frame("ms to the next frame"),
        digits=0,
    )
    ours, bare = seconds_for(LABELSIEVE, "--help"), seconds_for(sys.executable, "-c", "")
    print(f"\n--help takes {ours:.2f} s; Python alone, {bare:.2f} s.")
