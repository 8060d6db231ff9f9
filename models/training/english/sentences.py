"""Keeps the whole, plain sentences of a paragraph."""

import re
from collections.abc import Iterator

from forewrite_models.text.tokens import OPAQUE

_MIN_WORDS = 3
_MAX_WORDS = 70
_MAX_CODE_SHARE = 0.2

_SENTENCE_END = re.compile(
    rf"""(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!Mrs\.|e\.g\.|i\.e\.)
         ["”’)]*[ ](?=["“‘(]?[A-Z{OPAQUE}])""",
    re.VERBOSE,
)
_WHOLE = re.compile(rf"""["“‘(]?[A-Z{OPAQUE}][^][{{}}<>=|\\^~@#*\ufffd]*[.!?:]["”’)]*""")
# Inline code, numbers, paths, `snake_case`, `camelCase` and SHOUTING.
_CODE = re.compile(rf"(?:[{OPAQUE}\d_/]|[a-z][A-Z]|[A-Z]{{3}})\S*")
_BOILERPLATE = re.compile(
    r"copyright|©|all rights reserved|warrant(?:y|ies) of|licensed under|\b(?:todo|fixme|xxx)\b"
    r"|^(?:new in|changed in|deprecated since|available since|added in) "
    r"|\b(?:contributed|reported|patch|written|submitted) by\b|bugfix on|^(?:fixes|closes) \w+ \d"
    r"|^(?:returns|gets|sets|creates|specifies|indicates|see also|defaults to)\b"
    r"|\b(?:applause|laughter)\b\W*$"
)


def plain_sentences(paragraph: str) -> Iterator[str]:
    text = re.sub(f"{OPAQUE}+", OPAQUE, " ".join(paragraph.split()))
    for sentence in _SENTENCE_END.split(text):
        words = sentence.count(" ") + 1
        if (
            _MIN_WORDS <= words <= _MAX_WORDS
            and _WHOLE.fullmatch(sentence)
            and len(_CODE.findall(sentence)) <= _MAX_CODE_SHARE * words
            and not _BOILERPLATE.search(sentence.lower())
        ):
            yield sentence
