"""The one tokeniser: text in, words, placeholders, punctuation and sentence ends out.

The tokens of a chunk (a run without white space) never depend on its neighbours, so callers may
cut text at any white space and tokenise each distinct chunk once.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import regex

from forewrite_models.text.conventions import ABBREVIATIONS, CONVENTIONS, ELISIONS

BOUNDARY = "<s>"  # ends one sentence and starts the next
UNKNOWN = "<unk>"  # a word that was left out; no n-gram crosses it
PLACEHOLDERS = ("<url>", "<email>", "<num>", "<date>", "<time>", "<code>")
PUNCTUATION = (",", ":", ";", "(", ")", "&", "-", "--")
# Every token that is not a word sorts below this, and every folded word at or above it.
FIRST_WORD = "a"
AFTER_EVERY_LETTER = "\U0010ffff"

# What a markup scanner leaves in a line in place of inline code or maths, and of a block's edge.
OPAQUE = "\ufffc"
BREAK = "\ufdd0"

MAX_WORD_LENGTH = 48
MAX_CHUNK_LENGTH = 512
MAX_TERM_LENGTH = 80

_LETTERS = r"\p{L}[\p{L}\p{M}]*+"
# Apostrophes, invisible joiners, Catalan's `l·l` and Hebrew's marks of abbreviation.
_JOINER = r"""(?:['’ʼ\u00ad\u200c\u200d]|(?<=[lL])·|(?<=\p{Hebrew})["׳״])"""
_WORD = rf"{_LETTERS}(?:{_JOINER}{_LETTERS})*+"
# `IPv6`, `k8s`, `Node.js`. Anything longer or less regular may be a key or a password.
_NAME = r"""(?:[A-Za-z]\d\d?[A-Za-z]|[A-Z]{2}[A-Za-z]{0,3}\d{1,3}|[A-Za-z]{1,4}\d\d?
            |[A-Z][A-Za-z]{0,15}\.(?:js|NET|IO|io|ai))"""
_ELIDED = rf"(?i:{'|'.join(sorted(ELISIONS))})['’]"
_VOWEL = r"(?i:[aeiouyhàâéèêëíìîïóòôúùûœæ])"
# These scripts have no spaces, so a word in another starts wherever they stop.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_ALNUM = r"[\p{L}\p{M}\p{N}]"
_NOT_JOINED = rf"(?!{_ALNUM}|(?:[_/\\@=+]++|\.|::){_ALNUM})"
_ADDRESS_END = r"""[^\s<>"“”\ufdd0\ufffc]*(?<![.,;:!?)\]'’*_])"""
# These are tried first, and only in a chunk that has one of their signs.
_SIGNS = regex.compile(r"[\p{N}@]|://|www\.|mailto:")
_ADDRESSES_AND_NUMBERS = rf"""
      (?P<url>(?:[a-zA-Z][a-zA-Z0-9+]{{1,15}}://|www\.|mailto:){_ADDRESS_END})
    | (?P<email>[\w.+-]*+(?<=\w)@\w[\w-]*+(?:\.[\w-]++)*+)
    | (?P<date>\d{{1,4}}(?P<_separator>[-/.])\d\d?(?P=_separator)\d{{2,4}}{_NOT_JOINED})
    | (?P<time>\d\d?(?::\d\d){{1,2}}(?i:[ap]m)?{_NOT_JOINED}|\d\d?(?i:[ap]m){_NOT_JOINED})
    | (?P<num>\p{{N}}++(?:[.,/]\p{{N}}++)*+(?:['’]?\p{{Ll}}{{1,3}})?{_NOT_JOINED})
    | (?P<key>(?=(?:{_ALNUM}++-){{0,8}}(?={_ALNUM}{{7}})(?:\p{{L}}++\d|\d++\p{{L}}++\d))
              {_ALNUM}++(?:[-_]{_ALNUM}++)++)
    """
_WORDS_AND_MARKS = rf"""
      (?P<dotted>(?:\p{{L}}\.){{2,6}}(?!{_ALNUM}))
    | (?P<elided>{_ELIDED})(?={_VOWEL}|(?<=^\p{{L}}++.)$)
    | (?P<word>{_WORD}|(?<!\d\p{{L}}*-){_NAME}(?:['’]s)?(?!-\p{{L}}*+\d)){_NOT_JOINED}
    | (?P<code>(?:\.{{0,2}}[@/\\~]++\.?|[\#$](?=\p{{L}})|(?<![^(\["“'‘`])(?:\.|--?(?=\p{{Ll}})))?
               {_ALNUM}++(?:(?:[_/\\@=+]++\.*+/?|\.|::|(?<=[/\\.]{_ALNUM}++)-){_ALNUM}++)*+
             | \ufffc++)
    | (?P<speech>[!?]++["”“’'»«]++(?![,;:.\p{{Pe}}\p{{L}}]))
    | (?P<end>[.!?…。！？؟।]++[\p{{Pe}}\p{{Pf}}"']*+(?![,;:\p{{Ll}}])|\ufdd0)
    | (?P<hyphen>(?<=[\p{{L}}\p{{M}}\p{{N}}\ufffc])[-‐‑](?!-))
    | (?P<dash>[-‐‑‒–—―]++)
    | (?P<mark>[,:;()&])
    """
_TOKEN = regex.compile(f"{_ADDRESSES_AND_NUMBERS}|{_WORDS_AND_MARKS}", regex.VERBOSE)
_WORD_OR_MARK = regex.compile(_WORDS_AND_MARKS, regex.VERBOSE)
_FIXED = {
    **{name[1:-1]: name for name in PLACEHOLDERS},
    "key": "<code>",
    "speech": ",",  # `“Late?” she asked` goes on as `“Late,” she said` does
    "end": BOUNDARY,
    "hyphen": "-",
    "dash": "--",
}
# A word as a typist counts it.
PLAIN_WORD = regex.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*+")
_WHOLE_WORD = regex.compile(
    rf"{_WORD}|(?:\p{{L}}\.){{2,6}}|{_ELIDED}|{_NAME}(?:['’]s)?", regex.VERBOSE
)
_TERM = regex.compile(rf"\p{{L}}(?:{_ALNUM}|{_JOINER}|[-.&/+\#]|\ (?!\ |$))*")
_KEY = regex.compile(rf"(?={_ALNUM}{{7}})\p{{L}}*+\d++\p{{L}}|\d\p{{L}}++\d")
# Case that changes every letter or two is a generated key, not a name such as `OpenKiln`.
_RANDOM_CASE = regex.compile(r"(?:\p{Ll}\p{Lu}++\p{Ll}?(?=\p{Ll}?\p{Lu}).*?){2}\p{Ll}\p{Lu}")
_TYPED = regex.compile(rf"(?r)\p{{L}}(?:[\p{{L}}\p{{M}}]|(?<=[\p{{L}}\p{{M}}]){_JOINER})*")
_TYPED_ELISION = regex.compile(rf"{_ELIDED}(?={_VOWEL}|$)")
_REST = regex.compile(rf"(?:[\p{{L}}\p{{M}}]|(?<=[\p{{L}}\p{{M}}]){_JOINER}(?=\p{{L}}))*+")
_SCRIPT_EDGE = regex.compile(
    rf"(?<=[{_UNSPACED}]\p{{M}}*)(?=\p{{Latin}})|(?<=\p{{Latin}}\p{{M}}*)(?=[{_UNSPACED}])"
)
_FIRST_UNSPACED = "\u0e00"
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "\u00ad": None})


def normalise(word: str) -> str:
    """The word composed and with a straight apostrophe, its case kept."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


def fold(token: str) -> str:
    """The form that is counted and looked up."""
    # Python lower-cases `İ` as `i` with a second dot.
    return token.lower() if token.isascii() else normalise(token.lower().replace("i\u0307", "i"))


def fold_prefix(typed: str) -> str:
    # Lower-casing would turn a Greek sigma at the end into the form that only ends words.
    return fold(typed + "a")[:-1]


def prefix_readings(typed: str, language: str | None) -> list[str]:
    """The folded prefixes that some typed letters may stand for, the likeliest first."""
    readings = [fold_prefix(typed)]
    if "I" in typed:
        dotless = fold_prefix(typed.replace("I", "ı"))
        is_usual = language and "ı" in CONVENTIONS[language].capitals
        readings = [dotless, *readings] if is_usual else [*readings, dotless]
    if "İ" in typed:
        readings.append(normalise(typed.lower()))  # as models of release 0.1.0 have it
    return readings


def is_word(token: str) -> bool:
    return token[:1].isalpha()


def is_one_word(text: str) -> bool:
    """Whether text from outside is exactly one word, and so safe to insert."""
    return len(text) <= MAX_WORD_LENGTH and _WHOLE_WORD.fullmatch(text) is not None


def is_term(text: str) -> bool:
    """Whether text from outside is a word or a name such as `C++` or `Priya Raman`, and no key."""
    if len(text) > MAX_TERM_LENGTH or not _TERM.fullmatch(text):
        return is_one_word(text)
    return is_one_word(text) or not (_KEY.search(text) or any(map(_has_random_case, text.split())))


def is_pronoun_i(word: str) -> bool:
    """Whether a folded word is `I` or the likes of `I'm`, whose capital marks no name."""
    return word.partition("'")[0] == "i"


def is_elided(word: str) -> bool:
    """Whether it is like `l'`, which the next word follows with no space."""
    return word.endswith("'")


def tokenise(text: str) -> list[str]:
    """Tokens in their written case. Line breaks are plain white space here."""
    return list(chain.from_iterable(map(_remembered_tokens, text.split())))


def chunk_tokens(chunk: str) -> tuple[str, ...]:
    if len(chunk) > MAX_CHUNK_LENGTH:
        return ("<code>",)
    if not chunk.isascii() and max(chunk) >= _FIRST_UNSPACED and _SCRIPT_EDGE.search(chunk):
        return tuple(chain.from_iterable(map(chunk_tokens, _SCRIPT_EDGE.split(chunk))))
    if chunk.isalpha() and (chunk[1:].islower() or chunk.isupper()):
        word = chunk if chunk.isascii() else normalise(chunk)
        return (word,) if len(word) <= MAX_WORD_LENGTH and word[0].isalpha() else ("<code>",)
    return tuple(_scan(chunk))


def _has_random_case(word: str) -> bool:
    return not word[1:].islower() and _RANDOM_CASE.search(word) is not None


def _is_abbreviation(word: str) -> bool:
    """Whether a full stop after the word leaves the sentence open."""
    return word in ABBREVIATIONS or (len(word) == 1 and word.isupper() and word != "I")


_remembered_tokens = lru_cache(maxsize=1 << 14)(chunk_tokens)


def _scan(chunk: str) -> Iterator[str]:
    abbreviation_end = -1
    for match in (_TOKEN if _SIGNS.search(chunk) else _WORD_OR_MARK).finditer(chunk):
        kind, text = match.lastgroup, match.group()
        if kind in ("word", "dotted", "elided"):
            word = normalise(text)
            if len(word) > MAX_WORD_LENGTH or not is_word(word) or _has_random_case(word):
                yield "<code>"
                continue
            if _is_abbreviation(word):
                abbreviation_end = match.end()
            yield word
        elif kind == "mark":
            yield text
        elif not (text == "." and match.start() == abbreviation_end):
            yield _FIXED[str(kind)]


def word_start(text: str, end: int) -> int:
    """Where the word being typed at `end` starts; `end` itself if there is none."""
    match = _TYPED.match(text, max(0, end - MAX_WORD_LENGTH - 1), end)
    if not match:
        return end
    start = match.start()
    if not match.group().isascii():
        start = end - len(_SCRIPT_EDGE.split(match.group())[-1])
    while elision := _TYPED_ELISION.match(text, start, end):
        start = elision.end()
    return start


def elision_before(text: str, start: int) -> str:
    """The likes of `l'`, if one comes just before the word at `start`."""
    if not text.endswith(("'", "’"), 0, start):
        return ""
    before = text[word_start(text, start - 1) : start]
    return before if _TYPED_ELISION.fullmatch(before) else ""


def word_end(text: str, index: int) -> int:
    """Where the word that goes on at `index` ends; `index` itself if none does."""
    match = _REST.match(text, index, index + MAX_WORD_LENGTH + 1)
    return match.end() if match else index
