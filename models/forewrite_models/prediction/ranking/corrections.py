"""Words that the writer may have meant, though they do not start with what is typed."""

from collections.abc import Sequence

from forewrite_models.prediction.ranking.evidence import Candidate, Shortlist, WordEvidence
from forewrite_models.prediction.ranking.typos import allowed_slips, edit_distance, skeleton, slips

# The chance of a missing accent or apostrophe, and of each slip.
_UNMARKED_CHANCE = 0.8
_SLIP_CHANCE = 0.001
_SWAP_ODDS = 10  # swapped letters, against any one wrong letter
_UNFINISHED_CHANCE = 0.2  # of asking before the word's end
_SUSPECT_BELOW = 5e-5
_LEAST_SHARE = 1e-4
_FROM_DOCUMENTS = 20  # for each of the first two letters
_OWN_WORD_PROBABILITY = 1e-4


def may_be_mistyped(evidence: WordEvidence, typed: str, mass: float, has_few: bool) -> bool:
    """A quick test, from the probability of the letters and whether they start few words."""
    if has_few or mass < _SUSPECT_BELOW:
        return True
    # The likes of `im` start so many words that they seem right.
    prefix = evidence.prefix(typed)
    return len(prefix) <= 5 and any(
        source.model.word_id(f"{prefix[:cut]}'{prefix[cut:]}") is not None
        for source, _ in evidence.mixture[:1]
        for cut in (-1, -2)
    )


def corrections(evidence: WordEvidence, typed: str, mass: float, k: int) -> list[Candidate]:
    """The likeliest first, each with its chance against the true completions' `mass`."""
    prefix = evidence.prefix(typed)
    bare = skeleton(prefix)
    if not bare:
        return []
    chances: dict[str, float] = {}

    def consider(word: str, probability: float, word_slips: int) -> None:
        # An accent or an apostrophe that was typed is meant, so `hå` is no slip for `har`.
        if not word.startswith(prefix) and (prefix == bare or word != skeleton(word)):
            chance = _SLIP_CHANCE**word_slips if word_slips else _UNMARKED_CHANCE
            chance *= _SWAP_ODDS if word_slips and sorted(bare) == sorted(word[: len(bare)]) else 1
            chance *= 1 if len(word) <= len(prefix) + 1 else _UNFINISHED_CHANCE
            chances[word] = chances.get(word, 0) + chance * probability

    for source, weight, scored in evidence.scored:
        near = source.speller.near(bare, scored.scores)
        for word_id, word_slips in near:
            if entry := source.model.word(word_id):
                consider(entry.word, weight * scored.scores.item(word_id), word_slips)
    # The first letter may be the slip, or lack its accent.
    initials = [i for i in evidence.documents.lexicon.initials if skeleton(i) in bare[:2]]
    own = [word for i in initials for word in evidence.documents.best(i, _FROM_DOCUMENTS)[0]]
    for start in (prefix[0], prefix[:2], prefix[1:2]):
        own += evidence.added.with_prefix(start, _FROM_DOCUMENTS)
    for word in dict.fromkeys(own):
        if word not in chances and (found := slips(bare, skeleton(word))) <= allowed_slips(bare):
            consider(word, _OWN_WORD_PROBABILITY, found)

    total = mass + sum(chances.values())
    likely = [word for word in chances if chances[word] > _LEAST_SHARE * total]
    words = sorted(likely, key=lambda word: -chances[word])[:k]
    return Shortlist(evidence, words).candidates([chances[word] / total for word in words])


def without_misspellings(
    candidates: Sequence[Candidate], rivals: Sequence[Candidate]
) -> list[Candidate]:
    """Drops a word that was written once, that no model knows, and that is a slip for a rival."""

    def is_misspelt(stranger: Candidate) -> bool:
        return stranger.uses == 1 and any(
            known.form
            and not stranger.word.startswith(known.word)
            and not known.word.startswith(stranger.word)
            and edit_distance()(stranger.word, known.word) == 1
            for known in rivals
        )

    return [c for c in candidates if c.form or c.capitals > 0.5 or not is_misspelt(c)]
