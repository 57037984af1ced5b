"""What rows say or show, which no single column holds: the n-grams of texts, and embeddings of texts and images."""

import operator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from labelsieve.arrays import Array, Floats, Indexes, Mask, squared_lengths
from labelsieve.threads import single_threaded_blas

_COMPONENTS = 12
_SHARE_OF_NGRAMS = 0.7
# An n-gram that more than this share of the texts have is quicker in a dense product.
_DENSE_ABOVE = 0.02


@dataclass(frozen=True)
class Content:
    """Each of `vectors` is centred, and has a mean squared length of 1."""

    ngrams: csr_array | None
    vectors: list[Array]

    @classmethod
    def of(cls, ngrams: csr_array | None, vectors: list[Array], known: int | None = None) -> "Content":
        """The first `known` rows set the centre and the scale."""
        centred = (one - one[:known].mean(axis=0) for one in (np.nan_to_num(one, nan=0.0) for one in vectors))
        scaled = (one / (np.sqrt(squared_lengths(one[:known]).mean()) or 1) for one in centred)
        return cls(ngrams, [one.clip(-1e9, 1e9).astype(np.float32) for one in scaled])

    @property
    def parts(self) -> list[Array | csr_array]:
        return [*self.vectors, *([] if self.ngrams is None else [self.ngrams])]

    @property
    def identity(self) -> tuple[Array, ...]:
        sparse = () if self.ngrams is None else (self.ngrams.data, self.ngrams.indices, self.ngrams.indptr)
        return *self.vectors, *sparse

    def take(self, rows: Mask | Indexes) -> "Content":
        return Content(None if self.ngrams is None else self.ngrams[rows], [one[rows] for one in self.vectors])

    def components(self) -> Floats:
        """Each part's leading directions, for the models that need a few columns."""
        with single_threaded_blas:
            found = [
                part @ randomized_svd(part, min(_COMPONENTS, *part.shape), n_iter=1, random_state=0)[2].T
                for part in self.parts
                if part.shape[1]
            ]
        return np.hstack(found or [np.zeros((self.parts[0].shape[0], 1))], dtype=np.float64)

    def kernel(self, other: "Content | None" = None) -> Array:
        """From 0 to 1: two rows are alike as far as their embeddings are close (a Gaussian) and their words shared."""
        other = other or self
        factors = [] if self.ngrams is None else [_word_kernel(self.ngrams, other.ngrams)]
        if self.vectors:
            each = map(_gaussian_kernel, self.vectors, other.vectors)
            factors.append(reduce(operator.iadd, each))
            factors[-1] /= len(self.vectors)
        kernel: Array = reduce(operator.imul, factors)
        return kernel


def _gaussian_kernel(vectors: Array, others: Array) -> Array:
    kernel = vectors @ others.T
    kernel -= squared_lengths(others) / 2
    kernel -= squared_lengths(vectors)[:, None] / 2
    return np.asarray(np.exp(np.minimum(kernel, 0, out=kernel), out=kernel))


def _word_kernel(ngrams: csr_array, others: csr_array) -> Array:
    frequency = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
    if others is ngrams:
        is_common = frequency > _DENSE_ABOVE * ngrams.shape[0]
        common, rare = ngrams[:, is_common].toarray(), ngrams[:, ~is_common & (frequency > 1)]
        kernel: Array = (rare @ rare.T).toarray()
        kernel += common @ common.T
        np.fill_diagonal(kernel, 1)
    else:
        kernel = (others @ ngrams.T).T.toarray(order="C")
    kernel *= _SHARE_OF_NGRAMS
    kernel += 1 - _SHARE_OF_NGRAMS
    return kernel
