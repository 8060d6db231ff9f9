"""All the evidence about one word, gathered once; each key then only narrows it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from forewrite_models.arrays import Floats, best_ids
from forewrite_models.prediction.ranking.document_evidence import DocumentEvidence
from forewrite_models.prediction.ranking.mixture import Mixture, ModelGroup
from forewrite_models.prediction.ranking.word_vectors import LANGUAGE, load_vectors
from forewrite_models.prediction.word_rules import AddedWords
from forewrite_models.shipped import ENGLISH
from forewrite_models.text.conventions import CONVENTIONS
from forewrite_models.text.tokens import BOUNDARY, fold, is_pronoun_i, is_word, prefix_readings

# How many words each source names: the heaviest model, each other one, and the documents.
_FOR_A_MENU = (12, 4, 5)
_FOR_THE_BEST = (8, 3, 4)
# A guess, by letters typed, at the chance of a word that nothing knows.
_NEW_WORD_PROBABILITY, _NEW_WORD_DECAY = 0.02, 0.12
# Of a gap in a finished line, the chance that one more word fills it.
_LAST_IN_GAP = 0.4
# Asking what follows a word costs look-ups, so only so many of the likeliest get them.
_LOOKED_PAST = 12


class Candidate(NamedTuple):
    word: str  # folded
    probability: float  # given the context and the letters typed
    capitals: float  # the chance that it has a capital, were it inside a sentence
    form: str | None  # how a model writes it; None if none knows it
    uses: int  # in the open documents
    frequency: float  # in the models, whatever the context


class WordEvidence:
    def __init__(
        self,
        written: Sequence[str],
        context: Sequence[str],
        sequel: str | None,
        language: str | None,
        mixture: Mixture,
        documents: DocumentEvidence,
        added: AddedWords,
    ) -> None:
        """From the last few tokens as written, more of them folded, and the line's next token."""
        if documents.is_stop_open:
            written, context = written[:-1], context[:-1]
        self.context = context
        self.sequel = sequel
        self.language = language
        self.mixture = mixture
        self.documents = documents
        self.conventions = CONVENTIONS[language or ENGLISH]
        self.added = added.after(context, self.conventions)
        self.scored = [(source, weight, source.score(context)) for source, weight in mixture]
        self.chosen = ModelGroup([entry for entry in self.scored if not entry[0].is_learned])
        self.learned = ModelGroup([entry for entry in self.scored if entry[0].is_learned])
        self.has_vectors = language == LANGUAGE
        self.context_vector = load_vectors().context(context) if self.has_vectors else None
        # A bracket or a dash may come before a sentence's first word.
        previous = [token for token in written if token not in ("(", "--")] or [BOUNDARY]
        self.starts_sentence = previous[-1] == BOUNDARY
        self.follows_capital = (
            is_word(written[-1])
            and written[-1] != context[-1]
            and not is_pronoun_i(context[-1])
            and written[-2] != BOUNDARY
        )
        self._guesses: dict[tuple[str, ...], tuple[str, float]] = {}
        self._prefixes: dict[str, str] = {}
        self._lifts: dict[tuple[str, ...], float] = {}

    def prefix(self, typed: str) -> str:
        """What is typed, folded. Where that can be done in two ways, the one that starts a word."""
        if typed not in self._prefixes:
            readings = prefix_readings(typed, self.language)
            known = filter(self._starts_word, readings if readings[1:] else ())
            self._prefixes[typed] = next(known, readings[0])
        return self._prefixes[typed]

    def shortlist(self, typed: str, wanted: int = 0) -> "Shortlist":
        """Each source's best words that start with what is typed; few, unless more are wanted."""
        prefix, words, mass = self.prefix(typed), list[str](), 0.0
        most, from_lighter, from_documents = _FOR_A_MENU if wanted or self.sequel else _FOR_THE_BEST
        k = max(most, wanted + 2)
        for source, weight, scored in self.scored:
            start, end = source.model.prefix_range(prefix)
            if start < end:
                scores = scored.scores[start:end]
                mass += weight * float(np.add.reduce(scores))
                ids = (best_ids(scores, k) + start).tolist()
                words += [entry.word for entry in map(source.model.word, ids) if entry]
            k = max(from_lighter, k - len(words))
        added = self.added.with_prefix(prefix, most)
        mass += sum(map(self.added.probability, added))
        own, own_mass = self.documents.best(prefix, max(from_documents, k - len(words)))
        own += self._possessives(prefix)
        mass = self.documents.model_share * mass + own_mass
        mass += _NEW_WORD_PROBABILITY * _NEW_WORD_DECAY ** min(len(prefix), 12)
        return Shortlist(self, list(dict.fromkeys(words + added + own)), typed, mass)

    def is_familiar(self, word: str) -> bool:
        """Whether a folded word is common in a chosen model."""
        return any(not s.is_learned and s.familiarity(word) > 0 for s, _ in self.mixture)

    def goes_on(self) -> float:
        """The chance that a word comes next, not punctuation or the sentence's end."""
        marks = total = 0.0
        for source, weight, scored in self.scored:
            first_word, _ = source.model.prefix_range("")
            marks += weight * float(np.add.reduce(scored.scores[:first_word]))
            total += weight * float(np.add.reduce(scored.scores))
        return self.documents.goes_on(1 - marks / total if total else 0.8)

    def gap_stays_open(self, *words: str) -> float:
        """The chance that, after these folded words, more come before the rest of the line."""
        if not self.sequel:
            return 1.0
        token, share = self.documents.likeliest_after([self.context[-1], *words])
        lift = self.lift(*words) or 1
        lift *= 1 / (1 - share) ** 2 if fold(token) == self.sequel else 1 - share
        return (1 - _LAST_IN_GAP) / (1 - _LAST_IN_GAP + _LAST_IN_GAP * lift)

    def lift(self, *words: str) -> float:
        """How much likelier than usual the line's next token is after these words; 0 if unknown."""
        if not (self.sequel and self.mixture):
            return 0.0
        if (lift := self._lifts.get(words)) is None:
            source, lift = self.mixture[0][0], 0.0
            if usual := source.frequency_of(self.sequel):
                context = [*self.context[-1:], *words][-2:]
                lift = source.smoothing.probability(context, self.sequel) / usual
            self._lifts[words] = lift
        return lift

    def likeliest_after(self, tokens: Sequence[str]) -> tuple[str, float]:
        """A quick guess at what follows some more folded tokens, as written, and its chance."""
        context = [*self.context[-3:], *tokens]
        if (key := tuple(tokens)) not in self._guesses:
            guesses = [source.likeliest_after(context) for source, _ in self.mixture]
            guesses.append(self.documents.likeliest_after(tokens))
            if guesses[-1][1]:
                guesses.append(self.documents.likeliest_after(context[-len(tokens) - 1 :]))
            self._guesses[key] = max(guesses, key=lambda guess: guess[1])
        return self._guesses[key]

    def _possessives(self, prefix: str) -> list[str]:
        """`Zorvath's` for `Zorvath'`: a name has one, though it was never written."""
        ending = self.conventions.possessive
        if ending and prefix.endswith(ending[0]) and self.documents.capital_form(prefix[:-1])[0]:
            return [prefix[:-1] + ending]
        return []

    def _starts_word(self, prefix: str) -> bool:
        return bool(self.documents.best(prefix, 1)[0]) or any(
            source.model.has_prefix(prefix) for source, _ in self.mixture
        )


class Shortlist:
    """Some folded words, and all that is known of them. Each array is by word."""

    def __init__(
        self, evidence: WordEvidence, words: list[str], typed: str = "", mass: float = 1.0
    ) -> None:
        """`mass` is the probability of all the words that start with what is typed."""
        self.evidence = evidence
        self.words = words
        self.prefix = fold(typed)
        self.mass = mass
        self.is_capital_inside = typed[:1].isupper() and not evidence.starts_sentence
        self.zeros = np.zeros(len(words), np.float32)
        self.chosen = evidence.chosen.facts(words)
        self.learned = evidence.learned.facts(words)
        self.documents = evidence.documents.facts(words)
        self.forms, model_capitals = self._written_forms()
        if evidence.added:
            extra = np.array([*map(evidence.added.probability, words)])
            for row in (self.chosen.probability, self.chosen.frequency, self.chosen.variety):
                row += extra
        strength = np.array([1.5 if form else 0.01 for form in self.forms], np.float32)
        self.capitals = self.documents.capitals(model_capitals, strength)
        # Added words count with the chosen models, and must do so when there are none.
        modelled = (evidence.chosen.weight or 1) * self.chosen.probability
        modelled += evidence.learned.weight * self.learned.probability
        self.probability = evidence.documents.model_share * modelled + self.documents.probability
        self.liking: Floats = self.zeros
        self.liking_share: Floats = self.zeros
        if evidence.context_vector is not None:
            self.liking, self.liking_share = load_vectors().judge(evidence.context_vector, words)

    @property
    def letters_left(self) -> Floats:
        return np.maximum(np.fromiter(map(len, self.words), np.float32) - len(self.prefix), 0)

    @property
    def sequel_lift(self) -> Floats:
        if not self.evidence.sequel:
            return self.zeros
        lifts, places = self.zeros.copy(), best_ids(self.probability, _LOOKED_PAST).tolist()
        lifts[places] = [self.evidence.lift(self.words[place]) for place in places]
        return lifts

    def candidates(self, probabilities: Sequence[float]) -> list[Candidate]:
        frequency = np.maximum(self.chosen.frequency, self.learned.frequency).tolist()
        facts = self.capitals.tolist(), self.forms, self.documents.uses.tolist(), frequency
        return list(map(Candidate, self.words, probabilities, *facts))

    def _written_forms(self) -> tuple[list[str | None], Floats]:
        """By word: its form, and its share of capitals, in the heaviest model that knows it."""
        added = self.evidence.added
        forms: list[str | None] = [None] * len(self.words)
        capitals = [0.0] * len(self.words)
        look_ups = [source.entry for source, _ in self.evidence.mixture]
        has_added = bool(added)
        for place, word in enumerate(self.words):
            if has_added and (form := added.form(word)):
                forms[place], capitals[place] = form, form != word
                continue
            for look_up in look_ups:
                if entry := look_up(word):
                    forms[place], capitals[place] = entry.form, entry.capitals / 100
                    break
        return forms, np.array(capitals, np.float32)
