"""The one predictor: a document and a position in, a menu or ghost text out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import Ints
from forewrite_models.documents.cursor import NearbyText, find_slot, read_nearby
from forewrite_models.documents.document import LONG_LINE, Document
from forewrite_models.documents.loan import Terms
from forewrite_models.documents.open_documents import OpenDocuments
from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import DEFAULT_SMOOTHING, SmoothingName
from forewrite_models.prediction.ghost import (
    Ghost,
    OnShow,
    Stakes,
    as_typed,
    best_phrase,
    best_repair,
)
from forewrite_models.prediction.languages.choice import ModelChoice
from forewrite_models.prediction.menu import Suggestion, menu_items
from forewrite_models.prediction.prediction import Adviser, PhraseInputs, Prediction
from forewrite_models.prediction.ranking.mixture import EVIDENCE_TOKENS, Weigher
from forewrite_models.prediction.ranking.typos import edit_distance
from forewrite_models.prediction.word_rules import AddedWords, WordRules
from forewrite_models.text.conventions import CONVENTIONS
from forewrite_models.text.tokens import fold, fold_prefix, normalise

__all__ = ["Ghost", "Menu", "Options", "Predictor", "Suggestion", "WordRules"]


@dataclass(frozen=True)
class Options:
    smoothing: SmoothingName = DEFAULT_SMOOTHING
    limit: int = 10
    ghost_threshold: float = 0.38
    typos: bool = True
    ghost_min_length: int = 4


class Menu(NamedTuple):
    start: int  # each item replaces the line from here to the cursor
    typed: str
    items: list[Suggestion]


class Predictor:
    def __init__(
        self,
        models: Sequence[Model],
        options: Options | None = None,
        *,
        other_languages: bool = False,
    ) -> None:
        """With `other_languages`, a shipped model takes over where its language is written."""
        self.language: str | None = None  # at the last place that was asked about, if known
        self._options = options or Options()
        self._documents = OpenDocuments()
        self._models = ModelChoice(self._options.smoothing)
        self._adviser: Adviser | None = None
        # The last prediction, and all that it depends on.
        self._prediction: Prediction | None = None
        self._circumstances: object = None
        self._on_show: OnShow | None = None
        self.set_word_rules(WordRules())
        self.set_models(models, other_languages=other_languages)

    def set_models(self, models: Sequence[Model], *, other_languages: bool = False) -> None:
        self._models.set_chosen(models, other_languages)
        self._start_afresh()

    def set_learned(self, name: str, model: Model | None) -> None:
        """Adds, replaces or removes a model of the writer's own text."""
        self._models.set_learned(name, model)
        self._start_afresh()

    def set_options(self, options: Options) -> None:
        self._options = options
        self._models.set_smoothing(options.smoothing)
        self._start_afresh()

    def set_word_rules(self, rules: WordRules) -> None:
        self._rules = rules
        self._added = AddedWords([*rules.allowed, *rules.added])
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
        items = menu_items(prediction, typed, self._options.limit, self._options.typos)
        if expansion := self._expansion(typed):
            items = [Suggestion(expansion, 1.0, True), *items][: self._options.limit]
        return Menu(prediction.nearby.slot.start, typed, items)

    def ghost(
        self, document: Document, line: int, index: int, may_replace: bool = False
    ) -> Ghost | None:
        """With `may_replace` it can also be an abbreviation, a repair, or a name in its case."""
        prediction, typed = self.predict(document, line, index)
        if not prediction or (not typed and prediction.nearby.starts_line):
            return None
        slot, options = prediction.nearby.slot, self._options
        if may_replace and (expansion := self._expansion(typed)):
            return Ghost(slot.start, expansion, replaces=True)
        if self._on_show and (rest := self._on_show.rest(slot, slot.start + len(typed))):
            return Ghost(slot.start, rest)
        self._on_show = None
        caution = prediction.evidence.conventions.caution
        stakes = Stakes(options.ghost_threshold, options.ghost_min_length, caution)
        found = prediction.completions(typed, least=stakes.least)
        phrase = best_phrase(prediction, found, typed, stakes)
        if phrase and (kept := as_typed(phrase, typed)):
            self._on_show = OnShow(slot, kept)
            return Ghost(slot.start, kept)
        if may_replace and options.typos and not phrase:
            phrase = best_repair(prediction, found, typed)
        return Ghost(slot.start, phrase, replaces=True) if may_replace and phrase else None

    def rank_among(
        self, document: Document, line: int, index: int, words: Sequence[str]
    ) -> list[Suggestion]:
        """Exactly these words, best first, for the word at a position; none if it is not prose."""
        prediction, _ = self.predict(document, line, index)
        ranked = map(Suggestion, words, prediction.rank_among(words)) if prediction else []
        return sorted(ranked, key=lambda item: -item.probability)

    def predict(self, document: Document, line: int, index: int) -> tuple[Prediction | None, str]:
        """The prediction for the word at a position, if it is prose, and the letters typed."""
        if not (found := find_slot(document, line, index, self._models.joins_elision)):
            return None, ""
        slot, typed = found
        if slot.next_word and self._is_mending(typed, slot.next_word):
            return None, ""
        document.focus = slot.line
        is_first = len(typed) > 1 and not any(map(str.isalpha, slot.head))
        hint = self._models.language_of_first_word(fold_prefix(typed)) if is_first else None
        circumstances = slot, hint, self._documents.edits_elsewhere(document)
        if circumstances != self._circumstances:
            self._prediction = self._circumstances = None
            self._documents.touch(document)
            if nearby := read_nearby(slot):
                self._prediction = self._predict_afresh(nearby, typed, hint)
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

    def _predict_afresh(self, nearby: NearbyText, typed: str, hint: str | None) -> Prediction:
        lexicon, slot = self._documents.lexicon, nearby.slot
        telling = lexicon.written_tokens(nearby.for_telling_language(EVIDENCE_TOKENS))
        self.language, sources = self._models.for_text(telling, hint)
        if self.language and CONVENTIONS[self.language].ordinals:
            nearby = nearby.after_ordinal()
        recent = lexicon.folded_tokens(nearby.before[-EVIDENCE_TOKENS:]) if sources[1:] else []
        elsewhere, lent_counts = self._documents.lent_to(slot.document)
        counts = self._own_counts(nearby, typed)
        counts[: len(lent_counts)] += lent_counts
        inputs = PhraseInputs(
            lexicon=lexicon,
            language=self.language,
            mixture=self._weigher.mixture(sources, recent),
            elsewhere=elsewhere,
            counts=counts,
            rules=self._rules,
            added=self._added,
            is_chosen=self._models.was_built_with,
            adviser=self._adviser,
        )
        return Prediction(nearby, inputs)

    def _own_counts(self, nearby: NearbyText, typed: str) -> Ints:
        lexicon, slot = self._documents.lexicon, nearby.slot
        counts = slot.document.counts.copy()
        uncounted = nearby.mentioned
        if len(slot.document.lines[slot.line]) > LONG_LINE:
            uncounted = np.append(nearby.before, nearby.after)
        elif typed:
            # The word being typed is no evidence for itself.
            word = typed + slot.next_word
            for word_id in {lexicon.ids.get(normalise(word)), lexicon.ids.get(fold(word))}:
                if word_id is not None:
                    counts[word_id] = max(0, counts[word_id] - 1)
        for ids in (uncounted, lexicon.folded[uncounted]) if len(uncounted) else ():
            counts[ids] = np.maximum(counts[ids], 1)
        return counts

    def _is_mending(self, typed: str, next_word: str) -> bool:
        """Whether the letters typed before a word are ones that it lacked."""
        knows = self._models.knows
        return bool(typed) and knows(fold(typed + next_word)) and not knows(fold(next_word))

    def _expansion(self, typed: str) -> str | None:
        expansion = self._rules.abbreviations.get(fold(typed))
        if expansion and typed[0].isupper():
            return expansion[0].title() + expansion[1:]
        return expansion

    def _start_afresh(self) -> None:
        self._weigher = Weigher()
        self._warm_ups: list[Callable[[], object]] = [*self._models.warm_ups(), edit_distance]
        self._forget_prediction()

    def _forget_prediction(self) -> None:
        self._prediction = self._circumstances = self._on_show = None
