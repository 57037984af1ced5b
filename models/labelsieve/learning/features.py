"""All that a request has to learn from, as one matrix."""

from dataclasses import replace
from typing import Any

import numpy as np

from labelsieve.data.dataset import Dataset
from labelsieve.learning.content import Content
from labelsieve.learning.matrix import FeatureMatrix


def matrix_of(dataset: Dataset[Any]) -> FeatureMatrix:
    """Of its distinct rows. Images alone are an embedding; texts, and images beside anything else, are `content`."""
    rows = dataset.distinct_rows
    table = None if dataset.features is None else FeatureMatrix.of(dataset.features).take(rows)
    outputs = [one for one in (dataset.embeddings, dataset.text_embeddings) if one is not None]
    vectors = [np.asarray(one.values[rows], dtype=np.float64) for one in outputs]
    if dataset.texts is None and not (table and vectors):
        return table or replace(FeatureMatrix.of_numbers(vectors[0]), is_embedding=True)
    if table and table.is_embedding:
        table, vectors = None, [*vectors, table.values]
    ngrams = None
    if dataset.texts is not None:
        from labelsieve.learning.ngrams import ngrams_of  # late, because its library takes long to load

        ngrams = ngrams_of([dataset.texts[row] for row in rows])
    content = Content.of(ngrams, vectors)
    components = content.components()
    table = table or FeatureMatrix.of_numbers(np.empty((len(rows), 0)))
    return replace(table.with_columns(components, is_component=True), content=content)
