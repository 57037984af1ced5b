"""What rows say or show, which no single column holds: the n-grams of texts, and embeddings of texts and images."""

from dataclasses import dataclass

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
    def of(cls, ngrams: csr_array | None, vectors: list[Floats]) -> "Content":
        centred = (one - one.mean(axis=0) for one in map(np.nan_to_num, vectors))
        scaled = [(one / (np.sqrt(squared_lengths(one).mean()) or 1)).astype(np.float32) for one in centred]
        return cls(ngrams, scaled)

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

    def kernel(self) -> Array:
        """From 0 to 1: two rows are alike as far as their embeddings are close (a Gaussian) and their words shared."""
        factors = [] if self.ngrams is None else [_word_kernel(self.ngrams)]
        if self.vectors:
            factors.append(_gaussian_kernel(self.vectors[0]))
            for other in self.vectors[1:]:
                factors[-1] += _gaussian_kernel(other)
            factors[-1] /= len(self.vectors)
        for other in factors[1:]:
            factors[0] *= other
        return factors[0]


def _gaussian_kernel(vectors: Array) -> Array:
    kernel, halves = vectors @ vectors.T, squared_lengths(vectors) / 2
    kernel -= halves
    kernel -= halves[:, None]
    return np.asarray(np.exp(kernel, out=kernel))


def _word_kernel(ngrams: csr_array) -> Array:
    frequency = np.bincount(ngrams.indices, minlength=ngrams.shape[1])
    is_common = frequency > _DENSE_ABOVE * ngrams.shape[0]
    common, rare = ngrams[:, is_common].toarray(), ngrams[:, ~is_common & (frequency > 1)]
    kernel: Array = (rare @ rare.T).toarray()
    kernel += common @ common.T
    np.fill_diagonal(kernel, 1)
    kernel *= _SHARE_OF_NGRAMS
    kernel += 1 - _SHARE_OF_NGRAMS
    return kernel
