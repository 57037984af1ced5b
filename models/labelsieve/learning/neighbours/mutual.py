"""All distances among wide rows, where nothing can be pruned. Each is computed once, and serves both of its rows."""

from functools import partial

import numpy as np

from labelsieve.arrays import Array, Floats, Indexes, squared_lengths
from labelsieve.learning.neighbours.searches import Closest, least, rounding_error
from labelsieve.threads import in_parallel

_ROWS_A_TILE = 1536


def closest_in_each(rows: Floats, parts: list[Indexes], count: int) -> list[Closest]:
    """For each part, every row's closest members. Every row is in some part, and each part has `count` at least."""
    members, lengths = np.concatenate(parts), squared_lengths(rows)
    starts = np.cumsum([0, *map(len, parts)])
    # Times its own mirrored form, a row of these gives a squared distance.
    factors = np.ones((len(members), rows.shape[1] + 2), np.float32)
    factors[:, :-2], factors[:, -2] = rows.astype(np.float32)[members], lengths[members]
    tiles = [
        (part, slice(tile[0], tile[-1] + 1))
        for part in range(len(parts))
        for tile in np.array_split(np.arange(*starts[part : part + 2]), -(-len(parts[part]) // _ROWS_A_TILE))
    ]
    positions = np.zeros((len(parts), len(members), count), dtype=np.intp)
    squares = np.full(positions.shape, np.inf, np.float32)

    def keep_closest(part: int, queries: slice, first: int, found: tuple[Indexes, Array]) -> None:
        candidates = np.hstack([positions[part, queries], found[0] + first - starts[part]])
        columns, squares[part, queries] = least(np.hstack([squares[part, queries], found[1]]), count)
        positions[part, queries] = np.take_along_axis(candidates, columns, axis=1)

    def both_ways(mirrored: Array, tile: tuple[int, slice]) -> list[tuple[Indexes, Array]]:
        distances = mirrored @ factors[tile[1]].T
        return [least(side, count) for side in (distances.T.copy(), distances)]

    for number, (part, tile) in enumerate(tiles):
        mirrored = np.column_stack([-2 * factors[tile, :-2], factors[tile, -1], factors[tile, -2]])
        found = in_parallel(partial(both_ways, mirrored), tiles[number:])
        for (other_part, other), (for_other, for_tile) in zip(tiles[number:], found, strict=True):
            keep_closest(other_part, tile, other.start, for_tile)
            if other != tile:
                keep_closest(part, other, tile.start, for_other)

    place = np.unique(members, return_index=True)[1]
    error_of = partial(rounding_error, lengths, longest=np.sqrt(lengths.max()), factors=factors)
    return [
        Closest(at[place], near[place].astype(np.float64), error_of(near[place, -1]))
        for at, near in zip(positions, squares, strict=True)
    ]
