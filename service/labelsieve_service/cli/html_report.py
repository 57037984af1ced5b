"""`--report R.html`: one page that needs no other file, no script and no network."""

import base64
from dataclasses import dataclass
from typing import Any

import jinja2
import numpy as np

from labelsieve.api.results import RegressionFilter
from labelsieve.io.findings import Flagging
from labelsieve.io.images.pictures import picture
from labelsieve.io.sources import Source
from labelsieve.kinds import Choice
from labelsieve_service.cli import summary

_ROWS_TO_SHOW, _SOURCES_TO_SHOW, _COLUMNS_TO_SHOW, _CHARACTERS_TO_SHOW = 50, 30, 12, 400
_POINTS_TO_PLOT, _CLASSES_TO_PLOT, _BINS = 2000, 15, 20
_THUMBNAIL_SIDE = 112


@dataclass(frozen=True)
class _Row:
    name: str
    label: str
    cells: list[str]
    picture: str | None


def html_report(findings: Flagging, choice: Choice | None, title: str) -> bytes:
    result, table = findings.result, findings.table
    shown = [one.name for one in findings.columns if one.use in ("text", "source")]
    shown += [one.name for one in findings.columns if one.use in ("number", "category")]
    columns = [name for name in shown if table and table.file.names.count(name) == 1][:_COLUMNS_TO_SHOW]
    doubtful = summary.worst(findings, result.doubtful, _ROWS_TO_SHOW)
    rows = _rows(
        findings, sorted({*doubtful, *(one for at in doubtful for one in findings.explanations[at].similar)}), columns
    )
    pages = jinja2.Environment(loader=jinja2.PackageLoader("labelsieve_service.cli"), autoescape=True, trim_blocks=True)
    page = pages.get_template("report.html").render(
        title=title,
        headline=summary.headline(findings),
        notes=[*summary.about_the_choice(findings, choice), *summary.details(findings)],
        result=result,
        sources=result.sources[:_SOURCES_TO_SHOW],
        columns=columns,
        suspects=[(at, findings.explanations[at]) for at in doubtful],
        rows=rows,
        histogram=_histogram(findings),
        scatter=_scatter(findings, result) if isinstance(result, RegressionFilter) else None,
        classes=None if isinstance(result, RegressionFilter) else _classes(findings),
    )
    return page.encode(errors="replace")


def _rows(findings: Flagging, rows: list[int], columns: list[str]) -> dict[int, _Row]:
    found, count = {}, len(findings.labels)
    parts = [
        (Source(findings.table, findings.images), 0),
        *([(findings.reference.source, count)] if findings.reference else []),
    ]
    for source, start in parts:
        own, file = [row - start for row in rows if 0 <= row - start < source.rows], source.table and source.table.file
        cells = [
            file.texts(file.find(name)).take(own).to_pylist() if file and own and file.has(name) else [""] * len(own)
            for name in columns
        ]
        for position, at in enumerate(own):
            texts = [
                one[position][:_CHARACTERS_TO_SHOW] + "…" * (len(one[position]) > _CHARACTERS_TO_SHOW) for one in cells
            ]
            found[start + at] = _Row(
                findings.name_of(start + at), findings.label_of(start + at), texts, _thumbnail(source, at)
            )
    return found


def _thumbnail(source: Source, row: int) -> str | None:
    content = source.images and picture(source.images, row, _THUMBNAIL_SIDE)
    return base64.b64encode(content).decode() if content else None


def _histogram(findings: Flagging) -> list[tuple[int, float]] | None:
    """Each bin's count, and its height on a logarithmic scale from 0 to 1."""
    if (probability := findings.result.probability) is None:
        return None
    counts = np.histogram(probability[~np.isnan(probability)], _BINS, (0, 1))[0]
    return list(zip(counts.tolist(), np.log1p(counts) / np.log1p(max(1, counts.max())), strict=True))


def _scatter(findings: Flagging, result: RegressionFilter) -> dict[str, Any] | None:
    """Labels against forecasts, as shares of the plot. A label beyond the kept ones' range is drawn at the edge."""
    rows = np.flatnonzero(~np.isnan(result.score))
    if not len(rows):
        return None
    rows = np.union1d(
        rows[:: 1 + len(rows) // _POINTS_TO_PLOT], summary.worst(findings, result.flagged, _POINTS_TO_PLOT)
    ).astype(np.intp)
    labels, forecasts = findings.labels[rows].astype(float), result.lower[rows] / 2 + result.upper[rows] / 2
    low, high = np.quantile(np.r_[labels[result.keep[rows]], forecasts], [0, 1])
    x, y = (np.clip((one - low) / (high - low or 1), -0.04, 1.04) for one in (forecasts, labels))
    kinds = np.select([result.flagged[rows], result.doubtful[rows]], [2, 1], 0)
    points = sorted(zip(kinds.tolist(), x.tolist(), y.tolist(), strict=True))
    return {"points": points, "low": findings.as_text(low, ",.5g"), "high": findings.as_text(high, ",.5g")}


def _classes(findings: Flagging) -> list[dict[str, Any]]:
    figures = summary.wording_for(findings).figures()
    if "tags" in figures:
        return [
            {"name": one["tag"], "flagged": one["missing"] + one["extra"]} for one in figures["tags"][:_CLASSES_TO_PLOT]
        ]
    return [{"name": one["class"], **one} for one in figures["classes"][:_CLASSES_TO_PLOT]]
