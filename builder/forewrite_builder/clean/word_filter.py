"""Decides what becomes of each word."""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forewrite_builder.clean import contractions
from forewrite_builder.settings import Cleaning
from forewrite_builder.tasks.arrow_strings import Strings
from forewrite_builder.tasks.work import WorkFolder
from forewrite_models.arrays import Bools
from forewrite_models.errors import ForewriteError
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import PLACEHOLDERS, UNKNOWN, fold, is_word, tokenise

_SEPARATORS = re.compile(r"[,;\t]")


@dataclass(frozen=True)
class WordRules:
    expand_contractions: bool
    placeholders: bool
    profanity: frozenset[str]
    stopwords: frozenset[str]
    dictionary: frozenset[str]  # empty: any word

    def may_change(self, words: Strings) -> Bools:
        """Marks the folded tokens that `apply` needs to see. It leaves all others as they are."""
        is_touched = np.asarray(pc.is_in(words, self._listed))
        is_touched |= np.asarray(pc.match_substring(words, "'"))
        if self.dictionary:
            is_touched |= [word not in self.dictionary for word in words.to_pylist()]
        return is_touched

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
        if word in self.profanity or word.removesuffix("'s") in self.profanity:
            return (UNKNOWN,), "profanity"
        if word in self.stopwords:
            return (), "stopwords"
        if self.dictionary and word not in self.dictionary:
            return (UNKNOWN,), "dictionary"
        return (token,), None


def store_rules(cleaning: Cleaning, work: WorkFolder) -> Path:
    """Put the rules where workers find them, under a name that follows the lists' contents."""
    if isinstance(cleaning.profanity, Path):
        profanity = read_word_list(cleaning.profanity)
    else:
        profanity = default_profanity() if cleaning.profanity == "default" else frozenset()
    stopwords = read_word_list(cleaning.stopwords) if cleaning.stopwords else frozenset()
    dictionary = frozenset[str]().union(*map(read_word_list, cleaning.dictionary))
    if cleaning.dictionary and not dictionary:
        raise ForewriteError(f"{cleaning.dictionary[0]} lists no words")
    lists = [sorted(words) for words in (profanity, stopwords, dictionary)]
    rules = [cleaning.expand_contractions, cleaning.placeholders, *lists]
    return work.store("rules", json.dumps(rules).encode())


@lru_cache(maxsize=1)
def load_rules(path: Path) -> WordRules:
    expand_contractions, placeholders, *lists = json.loads(path.read_bytes())
    return WordRules(expand_contractions, placeholders, *map(frozenset, lists))


def read_word_list(path: Path) -> frozenset[str]:
    """Folded words, from lines or between commas. `#` starts a comment; phrases match nothing."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ForewriteError(f"{path}: byte {error.start} is not UTF-8; save it as UTF-8") from None
    words = set()
    for line in text.splitlines():
        for entry in _SEPARATORS.split(line.partition("#")[0]):
            # Frequency lists have a number beside each word.
            parts = [part for part in tokenise(entry) if is_word(part) or part == "-"]
            if len(parts) == 1 and is_word(parts[0]):
                words.add(fold(parts[0]))
    return frozenset(words)
