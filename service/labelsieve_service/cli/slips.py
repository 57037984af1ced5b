"""A row's slip in words."""

from labelsieve_service.files.findings import Findings


def slip_in_words(findings: Findings, row: int) -> str | None:
    slip, suggested = findings.result.slip[row], findings.result.suggested[row]
    if slip is None:
        return None
    if slip == "default":
        return "one value typed in many times"
    if slip == "shift":
        return "in a block of labels that slid to other rows"
    if slip == "exchange":
        cause = f"exchanged with {_column_holding(findings, row, suggested)}"
    elif slip == "unit":
        cause = "in another unit"
    else:
        cause = {"decimal": "a slipped decimal point", "sign": "a wrong sign", "digits": "two digits exchanged"}[slip]
    return f"{cause}, so probably {findings.as_text(suggested)}"


def _column_holding(findings: Findings, row: int, value: float) -> str:
    """Of the columns with that value in the row, the one in which it is least at home."""
    assert findings.table is not None
    columns = {at: cells for at, cells in findings.table.features.columns.items() if cells.dtype.kind == "f"}
    holding = [at for at, cells in columns.items() if cells[row] == value]
    if not holding:
        return "another column"
    return findings.table.file.names[max(holding, key=lambda at: abs((columns[at] < value).mean() - 0.5))]
