"""Spells out English contractions."""

_IRREGULAR = {
    "can't": ("can", "not"),
    "let's": ("let", "us"),
    "shan't": ("shall", "not"),
    "won't": ("will", "not"),
    "y'all": ("you", "all"),
}
_ENDINGS = {"n't": "not", "'ll": "will", "'m": "am", "'re": "are", "'ve": "have"}
# After these words 'd and 's are verbs; after others they may be a past tense or a possessive.
_PRONOUNS = frozenset(
    "he here how i it she that there they we what when where who why you".split()  # noqa: SIM905
)
_ENDINGS_OF_PRONOUNS = {"'d": "would", "'s": "is"}


def expand(word: str) -> tuple[str, ...]:
    """The words that a token stands for, in its case."""
    lower = word.lower()
    if "'" not in word or lower == "ain't":
        return (word,)
    case = str.upper if word.isupper() else str
    if lower in _IRREGULAR:
        first, second = _IRREGULAR[lower]
        return word[0] + case(first[1:]), case(second)
    endings = _ENDINGS_OF_PRONOUNS if lower[:-2] in _PRONOUNS else {}
    for ending, verb in (_ENDINGS | endings).items():
        if lower.endswith(ending) and lower != ending:
            return *expand(word[: -len(ending)]), case(verb)
    return (word,)
