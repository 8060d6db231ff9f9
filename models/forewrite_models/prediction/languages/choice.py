"""The models that a predictor has, and which of them speak at the cursor."""

from collections.abc import Callable, Sequence

from forewrite_models.ngrams.reader import Model
from forewrite_models.ngrams.smoothing import SmoothingName
from forewrite_models.prediction.languages.table import language_table
from forewrite_models.prediction.languages.telling import fits, likeliest_language
from forewrite_models.prediction.ranking.model_evidence import ModelEvidence
from forewrite_models.shipped import ENGLISH, shipped_model


class ModelChoice:
    def __init__(self, smoothing: SmoothingName) -> None:
        self.chosen: list[ModelEvidence] = []
        self._smoothing = smoothing
        self._learned: dict[str, ModelEvidence] = {}
        self._may_use_shipped = False  # where no chosen model has the language
        self._shipped: dict[str, ModelEvidence] = {}  # by language, as each is first written

    def set_chosen(self, models: Sequence[Model], other_languages: bool) -> None:
        kept = {source.model: source for source in self.chosen}
        self.chosen = [kept.get(model) or ModelEvidence(model, self._smoothing) for model in models]
        self._may_use_shipped = other_languages
        if not other_languages:
            self._shipped = {}

    def set_learned(self, name: str, model: Model | None) -> None:
        self._learned.pop(name, None)
        if model:
            self._learned[name] = ModelEvidence(model, self._smoothing, is_learned=True)

    def set_smoothing(self, smoothing: SmoothingName) -> None:
        if smoothing != self._smoothing:
            self._smoothing = smoothing
            models, self.chosen = [source.model for source in self.chosen], []
            self._shipped = {}
            self.set_chosen(models, self._may_use_shipped)
            for name, source in list(self._learned.items()):
                self.set_learned(name, source.model)

    def warm_ups(self) -> list[Callable[[], object]]:
        sources = [*self.chosen, *self._learned.values()]
        return [step for source in sources for step in source.warm_ups()]

    def knows(self, word: str) -> bool:
        sources = [*self.chosen, *self._shipped.values()]
        return any(source.frequency_of(word) for source in sources)

    def was_built_with(self, word: str) -> bool:
        """A model that was built with its profanity is meant to offer it."""
        return not self._may_use_shipped and self.knows(word)

    def joins_elision(self, elided: str) -> bool:
        """Whether `l'` only starts longer words, as it does in models of release 0.1.0."""
        models = [] if self._may_use_shipped else [source.model for source in self.chosen]
        return not self.knows(elided) and any(m.has_prefix(elided) for m in models)

    def language_of_first_word(self, prefix: str) -> str | None:
        """Another shipped language that has words with this beginning, if no model here has."""
        if not self._may_use_shipped or any(s.model.has_prefix(prefix) for s in self.chosen):
            return None
        return language_table().language_of_prefix(prefix)

    def for_text(
        self, tokens: Sequence[str], hint: str | None
    ) -> tuple[str | None, list[ModelEvidence]]:
        """The language at the end of some written tokens, if known, and the models that suit it.

        `hint` is the language that the letters being typed point to, for when no word tells.
        """
        sources = self.chosen
        held = list(dict.fromkeys(code for source in sources for code in source.languages))
        language = held[0] if held else None
        if self._may_use_shipped or len(held) > 1:
            told = likeliest_language(tokens, language or ENGLISH) or hint
            if told in held:
                language = told
            elif told and self._may_use_shipped and shipped_model(told).is_file():
                if told not in self._shipped:
                    self._shipped[told] = ModelEvidence(Model(shipped_model(told)), self._smoothing)
                language, sources = told, [self._shipped[told]]
        fitting = [source for source in sources if fits(source.familiarity, tokens)]
        if not any(language in source.languages for source in fitting):
            language = next((code for source in fitting for code in source.languages), None)
        return language, [*fitting, *self._learned.values()]
