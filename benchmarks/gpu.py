"""`train` and `detect` on 10,000 CIFAR-10 images, as whole commands, with a GPU and with it hidden."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import torch
from sklearn.metrics import f1_score

from benchmarks.common import image_case, show

COMMAND = [sys.executable, "-c", "from labelsieve_service.cli.main import main; main()"]


def measure(command, folder, wrong, hidden):
    def seconds_of(*arguments):
        environment = os.environ | {"LABELSIEVE_CACHE_DIR": tempfile.mkdtemp(dir=folder)} | hidden
        started = time.perf_counter()
        subprocess.run([*COMMAND, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    if command == "train":
        seconds = seconds_of("train", "images", "--output", "m.onnx")
        seconds_of("detect", "images", "--model", "m.onnx", "--report", "r.csv")
    else:
        seconds = seconds_of("detect", "images", "--report", "r.csv")
    flagged = pd.read_csv(folder / "r.csv", index_col="path").flagged.sort_index()
    return {"seconds": seconds, "F1": f1_score(wrong, flagged)}


def run(commands=("train", "detect")):
    if not torch.cuda.is_available():
        print("There is no GPU to measure.")
        return
    devices = {torch.cuda.get_device_name(): {}, f"{os.cpu_count()} cores": {"CUDA_VISIBLE_DEVICES": ""}}
    with tempfile.TemporaryDirectory() as scratch:
        _, given, true = image_case("cifar-aggregate", Path(scratch, "images"))
        for command in commands:
            figures = {name: measure(command, Path(scratch), given != true, hidden) for name, hidden in devices.items()}
            show(f"`{command}`, from an empty cache", pd.DataFrame(figures).T.rename_axis("on"))
