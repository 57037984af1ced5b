"""A sentence encoder. docs/texts.md describes its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter

from labelsieve.encoders.session import Session, damaged
from labelsieve.errors import InputError

_TOKENS_A_WINDOW, _MOST_WINDOWS = 126, 8
_CHARACTERS_A_WINDOW = 2000


@dataclass(frozen=True)
class TextCard:
    """`tokenizer` is the content of a tokenizer.json."""

    tokenizer: str
    pooling: Literal["mean", "first"]
    training: dict[str, str | int | float]


def is_for_texts(session: Session) -> bool:
    return "tokenizer" in session.fields


class TextModel:
    """One ONNX file. Any number of threads may use it at once."""

    def __init__(self, path: str | Path | Session) -> None:
        from tokenizers import Tokenizer

        self._session = session = path if isinstance(path, Session) else Session(path)
        if not is_for_texts(session):
            raise InputError("The model is for images; use a text encoder, as from `labelsieve export-backbone`.")
        try:
            self.card = TypeAdapter(TextCard).validate_python(session.fields)
            self._tokenizer = Tokenizer.from_str(self.card.tokenizer)
        except Exception as error:  # the tokenizer raises a bare one
            raise damaged() from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._marks: list[int] = self._tokenizer.encode("").ids
        self._inputs = [one.name for one in session.graph.get_inputs()]
        self.output_width, self.hash = session.output_width, session.hash

    def run(self, text: str) -> NDArray[np.float32]:
        """At length 1. A long text is the mean of some windows, spread over all of it.

        In a batch its last digits would depend on the texts beside it.
        """
        pieces = (text[span] for span in _spread_spans(len(text), _CHARACTERS_A_WINDOW))
        tokens = self._tokenizer.encode(" ".join(pieces), add_special_tokens=False).ids
        windows = [self._pooled(tokens[span]) for span in _spread_spans(len(tokens), _TOKENS_A_WINDOW)]
        vector = np.sum(windows, axis=0)
        return np.asarray(vector / (np.linalg.norm(vector) or 1))

    def _pooled(self, tokens: list[int]) -> NDArray[np.float32]:
        ids = np.array([self._marks[:-1] + tokens + self._marks[-1:]])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors = self._session.graph.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        return np.asarray(vectors[0] if self.card.pooling == "first" else vectors.mean(axis=0))


def _spread_spans(length: int, longest: int) -> list[slice]:
    """Equal spans that cover the length or, if that would take too many, are spread evenly from end to end."""
    count = min(_MOST_WINDOWS, max(1, -(-length // longest)))
    size = min(longest, -(-length // count))
    starts = (at * (length - size) // max(1, count - 1) for at in range(count))
    return [slice(start, start + size) for start in starts]
