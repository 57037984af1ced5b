"""A model's output for each row, cached by the row's content."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from labelsieve.arrays import Array
from labelsieve.context import Context

_ROWS_A_STEP = 64


def fill_outputs(
    values: NDArray[np.float32],
    rows: Sequence[int],
    key_for: Callable[[int], str | None],
    run: Callable[[Sequence[int]], Sequence[Array | None]],
    stage: str,
    context: Context,
) -> bool:
    """Returns whether the cache had them all. A row for which either function gives None is left as it is.

    With progress, the work goes in steps, and each is cached as it ends. Without, a slow cache delays it once.
    """
    outputs: dict[str, Array | None] = {}
    is_cached, step = True, _ROWS_A_STEP if context.progress else max(1, len(rows))
    for start in range(0, len(rows), step):
        keys = {row: key for row in rows[start : start + step] if (key := key_for(row))}
        new = {key: row for row, key in keys.items() if key not in outputs}
        outputs |= zip(new, context.cache.read(list(new)), strict=True)
        missing = [key for key in new if outputs[key] is None]
        outputs |= zip(missing, run([new[key] for key in missing]), strict=True)
        if computed := {key: output for key in missing if (output := outputs[key]) is not None}:
            context.cache.write(computed)
            is_cached = False
        for row, key in keys.items():
            # A failure is found again for each row that has it, so that each gets its reason.
            output = run([row])[0] if outputs[key] is None and new.get(key) != row else outputs[key]
            if output is not None:
                values[row] = output
                outputs[key] = values[row]
        if context.progress:
            context.progress(stage, min(start + step, len(rows)), len(rows))
    return is_cached
