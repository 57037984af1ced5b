"""Runs the named benchmarks, or all of them."""

import importlib
import sys

NAMES = [
    "numeric_labels",
    "numeric_tables",
    "ldnf_paper",
    "class_cut",
    "paper_recipe",
    "resnet20",
    "gpu",
    "cleaning_loop",
    "class_tables",
    "backbone",
    "detection_sets",
    "real_errors",
    "texts",
    "tags",
    "annotators",
    "references",
    "untouched_notices",
    "speed",
    "interfaces",
    "reading",
    "heavy_files",
    "scale",
    "ten_million",
    "replicas",
    "page",
    "redis_faults",
]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"There is no benchmark {unknown.pop()}; choose from {', '.join(NAMES)}.")
    for name in sys.argv[1:] or NAMES:
        importlib.import_module(f"benchmarks.{name}").run()
