"""Decides what becomes of each word."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.clean import contractions
from forewrite_builder.clean.stopwords import ENGLISH_STOPWORDS
from forewrite_builder.settings import Cleaning
from forewrite_builder.tasks.arrow_strings import Strings
from forewrite_builder.tasks.work import WorkFolder
from forewrite_models.arrays import Bools
from forewrite_models.errors import ForewriteError
from forewrite_models.reading.formats import refuse_unread
from forewrite_models.reading.input_file import open_input
from forewrite_models.reading.word_lists import parse_word_list
from forewrite_models.shipped import ENGLISH, LANGUAGES
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.sensitive import profanity
from forewrite_models.text.tokens import PLACEHOLDERS, UNKNOWN, fold, is_word

_ONLY_STEMS = (
    "it is a Hunspell dictionary, which lists stems and not their forms;"
    " list those with `unmunch NAME.dic NAME.aff`"
)


@dataclass(frozen=True)
class WordFilter:
    expand_contractions: bool
    placeholders: bool
    language: str | None  # one with a list of profanity of its own
    profanity: frozenset[str]
    stopwords: frozenset[str]
    dictionary: frozenset[str]  # empty: any word

    def prepare(self, text: bytes) -> tuple[bytes, int]:
        """The text after the one step that looks beyond a token, and how many words it changed."""
        if not self.expand_contractions:
            return text, 0
        expanded, changed = contractions.expand_by_context(text.decode())
        return expanded.encode(), changed

    def may_change(self, words: Strings) -> Bools:
        """Marks the folded tokens that `apply` needs to see. It leaves all others as they are."""
        is_touched = np.asarray(pc.is_in(words, self._listed))
        is_touched |= np.asarray(pc.match_substring(words, "'"))
        if self.dictionary:
            is_touched |= [word not in self.dictionary for word in words.to_pylist()]
        if self.language:
            is_touched |= [self._is_profane(word) for word in words.to_pylist()]
        return is_touched

    def _is_profane(self, word: str) -> bool:
        is_listed = word in self.profanity or word.removesuffix("'s") in self.profanity
        return is_listed or (self.language is not None and word in profanity(self.language))

    @cached_property
    def _listed(self) -> Strings:
        return pa.array([*PLACEHOLDERS, *self.profanity, *self.stopwords])

    def apply(self, token: str) -> tuple[tuple[str, ...], str | None]:
        """The tokens that take this one's place, and the last step that changed it, if any."""
        if not is_word(token):
            is_removed = not self.placeholders and token in PLACEHOLDERS
            return ((UNKNOWN,), "placeholders") if is_removed else ((token,), None)
        if self.expand_contractions and len(words := contractions.expand(token)) > 1:
            results = [self.apply(word) for word in words]
            steps = ["contractions", *(step for _, step in results if step)]
            return tuple(kept for tokens, _ in results for kept in tokens), steps[-1]
        word = fold(token)
        if self._is_profane(word):
            return (UNKNOWN,), "profanity"
        if word in self.stopwords:
            return (), "stopwords"
        if self.dictionary and word not in self.dictionary:
            return (UNKNOWN,), "dictionary"
        return (token,), None


def store_filter(cleaning: Cleaning, work: WorkFolder, notes: list[str]) -> Path:
    """Put the filter where workers find it, under a name that follows the lists' contents.

    `notes` gains a line for each list that has entries of no use.
    """
    built_in = {"default": default_profanity(), "english": ENGLISH_STOPWORDS}

    def listed(name: Path | str | None) -> frozenset[str]:
        if isinstance(name, Path):
            return read_word_list(name, cleaning.list_column, notes)
        return built_in.get(name or "none", frozenset())

    dictionary = frozenset[str]().union(*map(listed, cleaning.dictionary))
    if cleaning.dictionary and not dictionary:
        raise ForewriteError(f"{cleaning.dictionary[0]} lists no words")
    lists = map(sorted, [listed(cleaning.profanity), listed(cleaning.stopwords), dictionary])
    code = cleaning.language_code
    has_own = cleaning.profanity == "default" and code != ENGLISH and code in LANGUAGES
    fields = [
        cleaning.expand_contractions,
        cleaning.placeholders,
        code if has_own else None,
        *lists,
    ]
    return work.store("filter", json.dumps(fields).encode())


@lru_cache(maxsize=1)
def load_filter(path: Path) -> WordFilter:
    expand_contractions, placeholders, language, *lists = json.loads(path.read_bytes())
    return WordFilter(expand_contractions, placeholders, language, *map(frozenset, lists))


def read_word_list(path: Path, column: str | None, notes: list[str]) -> frozenset[str]:
    """Folded words."""
    with open_input(path) as file:
        if path.suffix == ".dic" and path.with_suffix(".aff").exists():
            raise file.unreadable(_ONLY_STEMS)
        refuse_unread(file)
        try:
            text = file.whole().decode()
        except UnicodeDecodeError as error:
            raise file.unreadable(f"byte {error.start} is not UTF-8; save it as UTF-8") from None
    found = parse_word_list(text, str(path), column, "--list-column")
    if found.has_affix_flags:
        raise file.unreadable(_ONLY_STEMS)
    notes += filter(None, [found.summary()])
    return frozenset(map(fold, found.words))
