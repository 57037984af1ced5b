"""The examples in the README and the docs, run as they stand against a real service."""

import json
import re
import subprocess
import sys

import nbclient
import nbformat
import pytest

from tests.support.programs import ROOT, program

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
BLOCKS = [block for page in PAGES for block in re.findall(r"```\w+\n(.*?)```", page.read_text(), re.DOTALL)]


def example(beginning, service):
    block = next(block for block in BLOCKS if block.startswith(beginning))
    return block.replace("http://127.0.0.1:8000", service.url).replace("127.0.0.1:50051", service.target)


@pytest.mark.parametrize("name", ["curl", "grpcurl"])
def test_the_shell_example_drops_the_one_slipped_price(service, name):
    program(name)
    answer = json.loads(subprocess.check_output(example(name, service), shell=True, cwd=ROOT))
    assert [row for row, keep in enumerate(answer["keep"]) if not keep] == [9]


@pytest.mark.parametrize("block", [block for block in BLOCKS if "print(" in block], ids=lambda block: block[:40])
def test_a_python_example_prints_what_its_comment_says(service, block):
    script = example(block, service)
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == re.findall(r"print.*  # (.*)", script)


def test_the_notebook_goes_from_a_frame_to_one_without_its_wrong_rows():
    notebook = nbclient.execute(nbformat.read(ROOT / "examples" / "clean_a_frame.ipynb", 4))
    assert "Judged as classes" in notebook.cells[3].outputs[0].data["text/html"]
    assert notebook.cells[-1].outputs[0].data["text/plain"] == "[3, 40, 100, 150, 170]"


def test_the_readmes_first_command_prints_what_the_readme_shows(command):
    words = next(line for block in BLOCKS for line in block.splitlines() if "examples/flats.csv" in line).split()
    shown = next(block for block in BLOCKS if block.startswith("Judged the labels"))
    printed = command(*(ROOT / word if "examples/" in word else word for word in words[1:])).stdout
    # An interval's last digits differ between kinds of processor.
    printed, shown = (re.sub(r"(have [\d,]+)\d\d( to [\d,]+)\d\d", r"\1\2", text) for text in (printed, shown))
    assert printed.startswith(shown)
