"""Joins a word to what nearly always comes with it: `peer-reviewed`, `Priya Raman`, `c'est`."""

from collections.abc import Callable

from forewrite_models.prediction.ranking.evidence import Candidate, WordEvidence
from forewrite_models.text.tokens import fold, is_elided, is_pronoun_i, is_word

_MOST_PARTS = 4
_NEARLY_ALWAYS = 0.55
_TOO_COMMON = 3e-4  # such a word goes on in many ways, so the look-ups are spared
_AFTER_ELISION = 0.1  # `l'` alone saves nothing, so a lesser guess is worth making


def rest_of_compound(
    candidate: Candidate, evidence: WordEvidence, may_append: Callable[[str, str], bool]
) -> tuple[str, float]:
    """What to write after the word, if anything, and the chance of that."""
    tokens, rest, chance = [candidate.word], "", 1.0
    is_name = candidate.capitals > 0.5 and not is_pronoun_i(candidate.word)
    chosen = (source for source, _ in evidence.mixture if not source.is_learned)
    is_common = any(source.frequency_of(candidate.word) > _TOO_COMMON for source in chosen)
    if is_common and not (is_name or is_elided(candidate.word)):
        return rest, chance
    for _ in range(_MOST_PARTS - 1):
        token, share = evidence.likeliest_after(tokens)
        if is_elided(tokens[-1]):
            joint, is_joined = "", share >= _AFTER_ELISION
        elif token == "-" and share >= _NEARLY_ALWAYS:
            tokens.append("-")
            token, share_after = evidence.likeliest_after(tokens)
            joint, is_joined, share = "-", share_after >= _NEARLY_ALWAYS, share * share_after**0.5
        else:
            is_surname = token[:1].isupper() and not is_pronoun_i(fold(token))
            joint, is_joined = " ", is_name and is_surname and share >= _NEARLY_ALWAYS
        is_whole_word = is_word(token) and not is_elided(token)
        if not (is_joined and is_whole_word and may_append(candidate.word, fold(token))):
            break
        tokens.append(fold(token))
        rest, chance = rest + joint + token, chance * share
    return rest, chance
