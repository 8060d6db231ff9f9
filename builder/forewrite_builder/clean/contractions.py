"""Spells out English contractions.

`'s` and `'d` depend on the words after them, so they are settled in the text. The others are
spelled out a token at a time.
"""

import regex

_IRREGULAR = {
    "can't": ("can", "not"),
    "let's": ("let", "us"),
    "shan't": ("shall", "not"),
    "won't": ("will", "not"),
    "y'all": ("you", "all"),
}
_ENDINGS = {"n't": "not", "'ll": "will", "'m": "am", "'re": "are", "'ve": "have"}

# After these words 'd and 's are verbs; after others they may be a past tense or a possessive.
_PRONOUNS = "he|here|how|i|it|she|that|there|they|we|what|when|where|who|why|you"
_ADVERBS = (
    r"not|never|ever|already|always|just|also|all|both|only|even|often|once|still|now|long|since"
    r"|almost|much|(?!(?:app|rep|supp|comp|re|f|ral|imp|multip)ly\b)[a-z]+ly"
)
_AMBIGUOUS = regex.compile(
    rf"""['’](?<=(?<![\w'’])(?P<subject>{_PRONOUNS}).)(?P<ending>[sd])\b
    (?=(?P<have>['’]ve)|(?:[^\S\n]++(?:{_ADVERBS})\b)*+[^\S\n]++(?P<next>[a-z]+)|)""",
    regex.IGNORECASE | regex.VERBOSE,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Participles that follow `has` but hardly ever `is`.
_ONLY_PERFECT = _words(
    "been got gotten had become come happened arrived begun seemed fallen risen slept died"
)
_PARTICIPLES = _ONLY_PERFECT | _words(
    """beaten bent bitten blown born bought broken brought built caught chosen dealt done drawn
    dreamt driven drunk dug eaten fed felt fled flown forgiven forgotten fought found frozen given
    gone grown heard held hidden hung kept known laid learnt led left lent lit lost made meant met
    paid ridden rung said sat seen sent shaken shot shown sold sought spent spoken stolen stood
    struck stuck sung sunk sworn swum taken taught thought thrown told torn understood woken won
    worn written"""
)
_ALSO_INFINITIVES = _words(
    "become bet burst cast come cost cut hit hurt let put quit read run set shut split spread"
)
_REGULAR_PARTICIPLE = regex.compile(r"\w+[^e]ed|(?:dis)?agreed|freed|guaranteed")
_NOT_PARTICIPLES = _words("shed shred embed wed sacred naked wicked hundred")
_QUESTION_WORDS = _words("how what when where why")


def expand(word: str) -> tuple[str, ...]:
    """The words that a token stands for, in its case."""
    lower = word.lower()
    if "'" not in word or lower == "ain't":
        return (word,)
    case = str.upper if word.isupper() else str
    if lower in _IRREGULAR:
        first, second = _IRREGULAR[lower]
        return word[0] + case(first[1:]), case(second)
    for ending, verb in _ENDINGS.items():
        if lower.endswith(ending) and lower != ending:
            return *expand(word[: -len(ending)]), case(verb)
    return (word,)


def expand_by_context(text: str) -> tuple[str, int]:
    """The text with each `'s` and `'d` spelled out whose verb is plain, and how many were."""
    expanded = 0

    def spelled(match: regex.Match[str]) -> str:
        nonlocal expanded
        following = "have" if match["have"] else (match["next"] or "").lower()
        if not (verb := _verb(match["subject"].lower(), match["ending"].lower(), following)):
            return match[0]
        expanded += 1
        return f" {verb.upper() if match['ending'].isupper() else verb}"

    return _AMBIGUOUS.sub(spelled, text), expanded


def _verb(subject: str, ending: str, following: str) -> str | None:
    """None where it could be either: `it's broken`, `she'd put`, `where'd you`."""
    is_regular = _REGULAR_PARTICIPLE.fullmatch(following) and following not in _NOT_PARTICIPLES
    is_participle = following in _PARTICIPLES or is_regular
    if ending == "s":
        if following in _ONLY_PERFECT:
            return "has"
        return None if is_participle or following in _ALSO_INFINITIVES else "is"
    if following in _ALSO_INFINITIVES or subject in _QUESTION_WORDS:
        return None
    return "had" if is_participle or following in ("better", "best") else "would"
