"""The three experiments of Hayashi and Taguchi on cars and pedestrians. The true labels play the corrector."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import WORK, image_case, save_plot, show, subplots
from labelsieve import clean_labels
from labelsieve.training.detector import resnet20_detector

ROUNDS = 4
# The paper's threshold is set by eye from a histogram. Zero shows the corrector every disagreement.
PAPER = {"recipe": "paper", "threshold": 0.0, "rounds": 3}
LOOPS = {
    "auto, 5%": {"noise": 5},
    "auto, 40%": {"noise": 40},
    "paper, 5%": {"noise": 5, **PAPER},
    "paper, 40%": {"noise": 40, **PAPER},
    "paper, 50%": {"noise": 50, **PAPER},
    "paper with MAE, 40%": {"noise": 40, "loss": "mae", **PAPER},
}
EPOCHS = (1, 20)
TOP_BIN = 0.95


def kept(name, measure):
    """The whole takes about an hour on one core, so each finished part is kept for the next run."""
    path = WORK / f"{name}.json"
    if not path.exists():
        WORK.mkdir(exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())


def loop(noise, threshold=None, rounds=ROUNDS, **training):
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, true = image_case(f"cars-{noise}", Path(scratch))
        cleaned = clean_labels(
            labels,
            resnet20_detector(paths, **training),
            lambda proposals: {proposal.index: true[proposal.index] for proposal in proposals},
            threshold=threshold,
            max_rounds=rounds,
        )
    found = np.cumsum([0, *(len(done.corrections) for done in cleaned.rounds)])
    proposed = sum(len(done.proposals) for done in cleaned.rounds)
    return {"left": ((labels != true).sum() - found).tolist(), "proposed": proposed, "found": int(found[-1])}


def top_bin(epochs):
    """For each given class, the differing images in its highest occupied bin: how many, and how many are wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        paths, labels, true = image_case("cars-5", Path(scratch))
        result = resnet20_detector(paths, recipe="paper", epochs=epochs)(labels.tolist(), np.zeros(len(labels), bool))
    figures = {}
    for name in result.classes:
        differs = (labels == name) & (result.suggested != labels)
        edge = min(TOP_BIN, np.floor(result.likelihood[differs].max(initial=0) * 20) / 20)
        rows = differs & (result.likelihood >= edge)
        figures[name] = {"from": float(edge), "images": int(rows.sum()), "wrong": int((labels != true)[rows].sum())}
    return figures


def run():
    loops = {name: kept(name, lambda options=options: loop(**options)) for name, options in LOOPS.items()}
    bins = {epochs: kept(f"top bin {epochs}", lambda epochs=epochs: top_bin(epochs)) for epochs in EPOCHS}
    table = pd.DataFrame(
        {
            name: {
                "errors left after each round": " → ".join(map(str, figures["left"])),
                "proposed": str(figures["proposed"]),
                "really wrong": f"{figures['found'] / max(1, figures['proposed']):.0%}",
            }
            for name, figures in loops.items()
        }
    )
    show("The cleaning loop", table.T.rename_axis("recipe and noise"))
    tops = pd.DataFrame({(epochs, name): row for epochs, rows in bins.items() for name, row in rows.items()}).T
    tops = tops.astype({"images": int, "wrong": int}).rename_axis(["epochs", "given class"])
    show("The top likelihood bin", tops, digits=2)

    figure, (by_noise, by_epochs, by_loss) = subplots(3)
    for plot, names in ((by_noise, list(LOOPS)[:5]), (by_loss, ["paper, 40%", "paper with MAE, 40%"])):
        for name in names:
            plot.plot(loops[name]["left"], "o-" if "auto" in name else "s--", label=name, markersize=4)
        plot.set(xlabel="round", ylabel="wrong labels left", xticks=range(ROUNDS + 1))
        plot.set(yscale="log", ylim=(3, 20_000))
        plot.legend(fontsize=8, frameon=False, ncols=2 if plot is by_noise else 1)
    by_noise.set_title("1. The amount of noise")
    by_loss.set_title("3. The loss")
    (tops.wrong / tops.images).unstack().plot.bar(ax=by_epochs, rot=0, ylim=(0, 1.25), title="2. Training for longer")
    for bars, (_, counts) in zip(by_epochs.containers, tops.groupby("given class"), strict=True):
        by_epochs.bar_label(bars, [f"{row.wrong} of {row.images}" for row in counts.itertuples()], fontsize=8)
    by_epochs.set(ylabel="share of the top bin really wrong", yticks=np.linspace(0, 1, 6))
    by_epochs.legend(fontsize=8, frameon=False, ncols=2)
    save_plot(figure, "cleaning-loop")
