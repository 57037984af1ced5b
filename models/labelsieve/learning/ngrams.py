"""Texts as weighted counts of their words, pairs of words and runs of letters. No language is assumed."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import CountVectorizer

from labelsieve.arrays import Array

# Each of these is a token of its own, so pairs of tokens find the words of Chinese and Japanese.
_SINGLE_TOKENS = r"([\pP\pS\p{Han}\p{Hiragana}\p{Katakana}])"
_START = "\x02"
_LONGEST_WORD = 300
_SHARE_OF_WORDS = 0.7


def ngrams_of(texts: list[str], known: int | None = None) -> csr_array:
    """A row's length is at most 1. What no other text has counts towards that, and has no column.

    With `known`, that many first texts alone set the columns and their weights.
    """
    plain = pa.array(
        [f"{_START} {unicodedata.normalize('NFKC', text).casefold()}" for text in texts], pa.large_string()
    )
    split = pc.utf8_split_whitespace(
        pc.utf8_trim_whitespace(pc.replace_substring_regex(plain, _SINGLE_TOKENS, r" \1 "))
    )
    coded, rows = split.flatten().dictionary_encode(), pc.list_parent_indices(split).to_numpy()
    tokens, is_pair = coded.indices.to_numpy().astype(np.int64), rows[1:] == rows[:-1]
    pairs = pa.array((tokens[:-1] * len(coded.dictionary) + tokens[1:])[is_pair]).dictionary_encode().indices.to_numpy()
    words, word_pairs = _counts(rows, tokens, len(texts)), _counts(rows[1:][is_pair], pairs, len(texts))

    # Each word is split once, however often it is used.
    vocabulary = pc.utf8_slice_codeunits(coded.dictionary, 0, _LONGEST_WORD).to_pylist()
    splitter = CountVectorizer(analyzer="char_wb", ngram_range=(3, 4), lowercase=False, dtype=np.float32)
    letters = words @ csr_array(splitter.fit_transform(vocabulary))
    parts = (hstack([words, word_pairs], "csr"), _SHARE_OF_WORDS), (letters, 1 - _SHARE_OF_WORDS)
    return hstack([_weighted(counts, known) * np.float32(share**0.5) for counts, share in parts], "csr")


def _counts(rows: Array, columns: Array, height: int) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), (height, columns.max(initial=0) + 1))


def _weighted(counts: csr_array, known: int | None) -> csr_array:
    """Sublinear TF-IDF. The IDF's root keeps a say for short common words, such as who and not."""
    counts.sort_indices()
    texts = known or counts.shape[0]
    frequency = np.bincount(counts.indices[: counts.indptr[texts]], minlength=counts.shape[1])
    rarity = np.sqrt(1 + np.log((texts + 1) / (frequency + 1)), dtype=np.float32)
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.multiply(counts).sum(axis=1)), np.diff(counts.indptr))
    return counts[:, frequency > (known is None)]
