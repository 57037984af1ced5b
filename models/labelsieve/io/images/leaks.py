"""Copies of one image in several splits, which make a test too easy."""

from collections import defaultdict
from contextlib import suppress

import numpy as np
from blake3 import blake3

from labelsieve.data.images import UnreadableImage, content_of
from labelsieve.io.images.image_set import ImageFiles
from labelsieve.learning.duplicates import components


def copies_across_splits(images: ImageFiles, near_copies: list[list[int]]) -> list[list[int]]:
    """Files with the same bytes are copies too, whether or not they were judged."""
    if images.splits is None:
        return []
    links, firsts = [(rows[0], row) for rows in near_copies for row in rows], dict[bytes, int]()
    for row, source in enumerate(images.sources):
        with suppress(UnreadableImage):
            if content := content_of(source):
                links.append((firsts.setdefault(blake3(content).digest(), row), row))
    starts, ends = np.array(links, dtype=np.intp).reshape(-1, 2).T
    sets = defaultdict(list)
    for row, component in enumerate(components(starts, ends, len(images.sources)).tolist()):
        sets[component].append(row)
    return [rows for rows in sets.values() if len({images.splits[row] for row in rows} - {None}) > 1]
