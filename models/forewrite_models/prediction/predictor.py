"""The one predictor: a document and a position in, a menu or ghost text out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forewrite_models.documents.cursor import Slot, Surroundings, find_slot, read_surroundings
from forewrite_models.documents.document import LONG_LINE, Document
from forewrite_models.documents.loan import Terms
from forewrite_models.documents.open_documents import OpenDocuments
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SmoothingName
from forewrite_models.prediction.prediction import Adviser, Prediction, Sources, Suggestion
from forewrite_models.prediction.ranking.mixture import EVIDENCE_TOKENS, LANGUAGE_TOKENS, Weigher
from forewrite_models.prediction.ranking.model_evidence import Source
from forewrite_models.prediction.ranking.typos import edit_distance
from forewrite_models.prediction.word_rules import WordRules
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import fold, normalise

__all__ = ["Ghost", "Menu", "Options", "Predictor", "Suggestion", "WordRules"]


@dataclass(frozen=True)
class Options:
    smoothing: SmoothingName = DEFAULT_SMOOTHING
    limit: int = 10
    ghost_threshold: float = 0.42
    typos: bool = True


class Menu(NamedTuple):
    start: int  # each item replaces the line from here to the cursor
    typed: str
    items: list[Suggestion]


class Ghost(NamedTuple):
    start: int
    text: str  # from `start`, so it begins with what is typed


class Predictor:
    def __init__(self, models: Sequence[Model], options: Options | None = None) -> None:
        self._options = options or Options()
        self._documents = OpenDocuments()
        self._models = list(models)
        self._learned: dict[str, Model] = {}
        self._sources: list[Source] = []
        self._adviser: Adviser | None = None
        # The last prediction, and all that it depends on.
        self._prediction: Prediction | None = None
        self._circumstances: tuple[Slot, list[tuple[Document, int]]] | None = None
        self.set_word_rules(WordRules())
        self._renew_sources()

    def set_models(self, models: Sequence[Model]) -> None:
        self._models = list(models)
        self._renew_sources()

    def set_learned(self, name: str, model: Model | None) -> None:
        """Adds, replaces or removes a model of the writer's own text."""
        self._learned.pop(name, None)
        if model:
            self._learned[name] = model
        self._renew_sources()

    def set_options(self, options: Options) -> None:
        if options.smoothing != self._options.smoothing:
            self._sources = []
        self._options = options
        self._renew_sources()

    def set_word_rules(self, rules: WordRules) -> None:
        self._rules = rules
        self._added = {fold(form): normalise(form) for form in (*rules.allowed, *rules.added)}
        self._forget_prediction()

    def set_adviser(self, adviser: Adviser | None) -> None:
        self._adviser = adviser
        self._forget_prediction()

    def open(self, document: Document, shared: bool = True, terms: Terms | None = None) -> None:
        """A document that is not shared feeds only its own suggestions."""
        self._documents.open(document, shared, terms)

    def close(self, document: Document) -> None:
        self._documents.close(document)
        self._forget_prediction()

    def suggest(self, document: Document, line: int, index: int) -> Menu:
        prediction, typed = self.predict(document, line, index)
        if not prediction:
            return Menu(index, "", [])
        items = prediction.menu(typed, self._options.limit, self._options.typos)
        if expansion := self._rules.abbreviations.get(fold(typed)):
            if typed[0].isupper():
                expansion = expansion[0].title() + expansion[1:]
            items = [Suggestion(expansion, 1.0, True), *items][: self._options.limit]
        return Menu(prediction.surroundings.slot.start, typed, items)

    def ghost(self, document: Document, line: int, index: int) -> Ghost | None:
        prediction, typed = self.predict(document, line, index)
        if not prediction or (not typed and prediction.surroundings.starts_line):
            return None
        text = prediction.ghost(typed, self._options.ghost_threshold)
        return Ghost(prediction.surroundings.slot.start, text) if text else None

    def predict(self, document: Document, line: int, index: int) -> tuple[Prediction | None, str]:
        """The prediction for the word at a position, if it is prose, and the letters typed."""
        if not (found := find_slot(document, line, index, self._is_joined)):
            return None, ""
        slot, typed = found
        circumstances = slot, self._documents.edits_elsewhere(document)
        if circumstances != self._circumstances:
            self._forget_prediction()
            self._documents.touch(document)
            if surroundings := read_surroundings(slot):
                self._prediction = Prediction(surroundings, self._gather(surroundings, typed))
            self._circumstances = circumstances
        return self._prediction, typed

    def catch_up(self) -> bool:
        """Does a little of the work that can wait, and says whether more is left."""
        if self._documents.catch_up():
            return True
        if self._warm_ups:
            self._warm_ups.pop(0)()
            return True
        if self._documents.drop_dead_tokens():
            self._forget_prediction()
            return True
        return False

    def _gather(self, surroundings: Surroundings, typed: str) -> Sources:
        lexicon, slot = self._documents.lexicon, surroundings.slot
        elsewhere, lent_counts = self._documents.lent_to(slot.document)
        counts = slot.document.counts.copy()
        if len(slot.document.lines[slot.line]) > LONG_LINE:
            near = np.append(surroundings.before, surroundings.after)
            counts[near] = np.maximum(counts[near], 1)
            counts[lexicon.folded[near]] = np.maximum(counts[lexicon.folded[near]], 1)
        elif typed:
            # The word being typed is no evidence for itself.
            for word_id in {lexicon.ids.get(normalise(typed)), lexicon.ids.get(fold(typed))}:
                if word_id is not None:
                    counts[word_id] = max(0, counts[word_id] - 1)
        counts[: len(lent_counts)] += lent_counts

        recent = lexicon.folded_tokens(surroundings.before[-EVIDENCE_TOKENS:])
        following = lexicon.folded_tokens(surroundings.after[:LANGUAGE_TOKENS])
        mixture = self._weigher.mixture(recent, following)
        return Sources(
            lexicon, mixture, elsewhere, counts, self._added, self._is_offered, self._adviser
        )

    def _is_joined(self, elided: str) -> bool:
        """Models of release 0.1.0 hold `l'armoire` as one word."""
        return all(model.word_id(elided) is None for model in self._models) and any(
            range(*model.prefix_range(elided)) for model in self._models
        )

    def _is_offered(self, word: str) -> bool:
        if word in self._rules.blocked:
            return False
        if word not in default_profanity() or word in self._added:
            return True
        # A model that was built with its profanity is meant to offer it.
        return any(model.word_id(word) is not None for model in self._models)

    def _renew_sources(self) -> None:
        kept = {source.model: source for source in self._sources}
        self._sources = [
            kept.get(model) or Source(model, self._options.smoothing, is_learned=is_learned)
            for models, is_learned in ((self._models, False), (self._learned.values(), True))
            for model in models
        ]
        self._weigher = Weigher(self._sources)
        self._warm_ups: list[Callable[[], object]] = [
            *(step for source in self._sources for step in source.warm_ups()),
            edit_distance,
        ]
        self._forget_prediction()

    def _forget_prediction(self) -> None:
        self._prediction = self._circumstances = None
