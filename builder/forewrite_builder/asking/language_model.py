"""Models as `forewrite.load` returns them, and as `suggest` and `score` use them."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self, TypeAlias

import numpy as np

from forewrite_models.documents.document import Document
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import SHIPPED_NAME, Model, locate
from forewrite_models.ngrams.smoothing import (
    DEFAULT_SMOOTHING,
    SMOOTHINGS,
    Smoothing,
    SmoothingName,
)
from forewrite_models.personal.snapshot import read_personal
from forewrite_models.prediction.languages.telling import likeliest_language
from forewrite_models.prediction.predictor import Options, Predictor, Suggestion
from forewrite_models.prose import PlainText, prose_text
from forewrite_models.shipped import ENGLISH, shipped_model
from forewrite_models.text.tokens import BOUNDARY, elision_before, fold, is_term, tokenise

PathLike: TypeAlias = str | os.PathLike[str]

_CHARACTERS_AT_ONCE = 2_000_000
_TOKENS_JUDGED = 50
_UNKNOWN = 1e-9  # the chance of a word that a model lacks, when models are compared


@dataclass(frozen=True)
class RankedWord:
    text: str
    probability: float  # the predictor's, given the letters typed and all of the text
    model_probability: float  # the smoothing method's own, given the words just before
    correction: bool = False  # it mends what is typed, and does not continue it


@dataclass(frozen=True)
class Score:
    log10: float  # of the probability of all its tokens
    perplexity: float
    words: int
    unknown: int  # tokens that the model lacks, which are scored as <unk>
    tokens: int  # words, punctuation and sentence ends


class LanguageModel:
    """One model file or several. Of several, the one that fits a text best scores it."""

    def __init__(
        self,
        paths: Sequence[PathLike] = (),
        smoothing: SmoothingName = DEFAULT_SMOOTHING,
        personal: bool = False,
    ) -> None:
        if smoothing not in SMOOTHINGS:
            raise ForewriteError(f"smoothing must be one of {', '.join(SMOOTHINGS)}")
        self._models = [Model(locate(os.fspath(path))) for path in paths or [SHIPPED_NAME]]
        self._smoothed = [SMOOTHINGS[smoothing](model) for model in self._models]
        self._options = Options(smoothing)
        self._is_personal = personal
        self._is_shipped = not paths

    def suggest(
        self, text: str, limit: int = 5, among: Sequence[str] | None = None
    ) -> list[RankedWord]:
        """What an editor's menu would hold at the end of the text, best first.

        With `among`, exactly those words instead, as candidates for the word after the text.
        """
        if limit < 1 or isinstance(among, str):
            raise ForewriteError("limit must be 1 or more, and among a list of words")
        if limit != self._options.limit:
            self._options = replace(self._options, limit=limit)
            self._predictor.set_options(self._options)
        document = Document(text if among is None else _before_a_word(text), PlainText())
        end = len(document.lines) - 1, len(document.lines[-1])
        if among is None:
            menu = self._predictor.suggest(document, *end)
            text, items = text[: len(text) - len(menu.typed)], menu.items
        else:
            items = self._predictor.rank_among(document, *end, _candidates(among))
        self._predictor.close(document)
        return self._with_model_probabilities(text, items)

    def score(self, sentence: str) -> Score:
        """With its start and its end, as KenLM's `query` scores a line."""
        return next(_scores(self._best_for(tokenise(sentence)), [sentence]))

    def scores(self, sentences: Iterable[str]) -> Iterator[Score]:
        """The same for many, and far quicker."""
        for batch in _batches(sentences):
            if len(self._models) == 1 and not self._is_shipped:
                yield from _scores(self._smoothed[0], batch)
                continue
            chosen = [self._best_for(tokenise(sentence)) for sentence in batch]
            scored = {
                smoothed: _scores(smoothed, list(compress(batch, [c is smoothed for c in chosen])))
                for smoothed in set(chosen)
            }
            yield from (next(scored[smoothed]) for smoothed in chosen)

    def ngrams(
        self, n: int, top: int | None = None, words_only: bool = False
    ) -> list[tuple[str, int]]:
        """The first model's n-grams and their counts, commonest first, in lower case."""
        from forewrite_builder.formats.exporting import commonest_ngrams

        model = self._models[0]
        if not 1 <= n <= model.order:
            raise ForewriteError(f"{model.path} has n-grams of 1 to {model.order} tokens")
        return commonest_ngrams(model, n, top, words_only)

    def close(self) -> None:
        for smoothed in self._smoothed:
            smoothed.model.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _predictor(self) -> Predictor:
        predictor = Predictor(self._models, self._options, other_languages=self._is_shipped)
        if self._is_personal:
            personal = read_personal()
            predictor.set_word_rules(personal.rules)
            predictor.set_learned("personal", personal.model)
        return predictor

    def _with_model_probabilities(
        self, before: str, items: Sequence[Suggestion]
    ) -> list[RankedWord]:
        # The letter stands for the word to come, which may start a paragraph.
        *_, paragraph = prose_text(f"{before} x", PlainText())
        context = [BOUNDARY, *map(fold, tokenise(paragraph)[:-1])]
        smoothed = self._best_for([*context[1:], *(item.text for item in items[:1])])

        def probability(text: str) -> float:
            tokens = [fold(token) for token in tokenise(text)]
            steps = (smoothed.probability(context + tokens[:at], t) for at, t in enumerate(tokens))
            return math.prod(steps)

        return [
            RankedWord(i.text, i.probability, probability(i.text), i.is_correction) for i in items
        ]

    def _best_for(self, tokens: Sequence[str]) -> Smoothing:
        """The model under which the tokens, each taken alone, are likeliest."""
        if self._is_shipped:
            return self._shipped(likeliest_language(tokens, ENGLISH) or ENGLISH)
        if len(self._smoothed) == 1:
            return self._smoothed[0]

        def likelihood(smoothed: Smoothing) -> float:
            known = (smoothed.model.word_id(fold(token)) for token in tokens[-_TOKENS_JUDGED:])
            weights = smoothed.unigram_step.weights
            return sum(math.log(_UNKNOWN if i is None else weights.item(i)) for i in known)

        return max(self._smoothed, key=likelihood)

    def _shipped(self, language: str) -> Smoothing:
        path = shipped_model(language)
        if not path.exists():
            return self._smoothed[0]
        if path not in (smoothed.model.path for smoothed in self._smoothed):
            self._smoothed.append(SMOOTHINGS[self._options.smoothing](Model(path)))
        return next(smoothed for smoothed in self._smoothed if smoothed.model.path == path)


def _before_a_word(text: str) -> str:
    """Given words follow the text, whether or not it ends in a space."""
    return text if elision_before(text, len(text)) else f"{text.rstrip(' ')} "


def _candidates(among: Sequence[str]) -> list[str]:
    words = list(dict.fromkeys(word.strip() for word in among))
    if not words:
        raise ForewriteError("there are no words to choose among")
    for word in words:
        if not is_term(word):
            raise ForewriteError(f"{word[:60]!r} is not a word")
    return words


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, length = [], 0
    for line in lines:
        batch.append(line)
        if (length := length + len(line) + 1) >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _scores(smoothed: Smoothing, lines: Sequence[str]) -> Iterator[Score]:
    from forewrite_builder.asking.bulk_scores import BulkScores, TokenStream  # imports pyarrow

    text = TokenStream.of(lines)
    ids = text.word_ids(smoothed.model)
    starts = np.append(0, text.line_ends[:-1] - 1)
    by_token = (
        np.log10(BulkScores(smoothed, ids).probability),
        text.is_word.astype(int),
        (ids[1:] == smoothed.model.unknown).astype(int),
    )
    sums = [np.add.reduceat(values, starts).tolist() for values in by_token]
    for log10, words, unknown, tokens in zip(
        *sums, np.diff(text.line_ends, prepend=1).tolist(), strict=True
    ):
        yield Score(log10, 10 ** (-log10 / tokens), words, unknown, tokens)
