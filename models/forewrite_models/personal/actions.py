"""What a writer can do to a word. Each action returns a sentence on what it did."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NotRequired, TypedDict

from forewrite_models.errors import ForewriteError
from forewrite_models.personal.store import Store, with_store
from forewrite_models.personal.store_file import (
    ABBREVIATION,
    ADDED,
    ALLOWED,
    BLOCKED,
    LEARNED,
    set_aside_files,
)
from forewrite_models.text.profanity import default_profanity
from forewrite_models.text.tokens import UNKNOWN, fold, is_one_word, is_word, normalise, tokenise

MAX_EXPANSION_LENGTH = 2000


class Entry(TypedDict):
    word: str
    count: int
    kind: str
    expansion: NotRequired[str]


def checked_word(text: str) -> str:
    word = normalise(text.strip())
    if not is_one_word(word):
        raise ForewriteError(
            f"{text[:60]!r} is not one word: letters, with apostrophes at most. "
            "For anything else, use `forewrite words abbreviate`."
        )
    return word


def checked_expansion(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if not text.strip() or len(text) > MAX_EXPANSION_LENGTH:
        raise ForewriteError(f"an expansion has from 1 to {MAX_EXPANSION_LENGTH:,} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in set(text) - {"\n", "\t"}):
        raise ForewriteError("an expansion cannot hold control characters")
    return text


def add(store: Store, word: str) -> str:
    store.remove_rule(fold(word), BLOCKED)
    store.set_rule(fold(word), ADDED, word)
    if fold(word) in default_profanity():
        store.set_rule(fold(word), ALLOWED, word)
    return f"Added “{word}”."


def block(store: Store, word: str) -> str:
    store.remove_rule(fold(word), ALLOWED)
    store.set_rule(fold(word), BLOCKED, word)
    return f"Blocked “{word}”. `allow` brings it back."


def allow(store: Store, word: str) -> str:
    was_blocked = store.has_rule(fold(word), BLOCKED)
    store.remove_rule(fold(word), BLOCKED)
    if fold(word) in default_profanity():
        store.set_rule(fold(word), ALLOWED, word)
    elif not was_blocked:
        return f"“{word}” was neither blocked nor filtered."
    return f"Allowed “{word}”."


def abbreviate(store: Store, word: str, expansion: str) -> str:
    store.set_rule(fold(word), ABBREVIATION, expansion)
    return f"“{word}” now offers “{expansion}”."


def forget(store: Store, word: str) -> str:
    """Erases the word and its possessive. No n-gram is made across the gap."""
    folded = fold(word)

    def is_word_or_possessive(token: str) -> bool:
        return fold(token) in (folded, f"{folded}'s")

    store.must_leave_no_trace = True
    was_learned = False
    for source in store.sources():
        tokens = store.text(source)
        if forms := set(filter(is_word_or_possessive, set(tokens))):
            was_learned = True
            store.set_text(source, [UNKNOWN if token in forms else token for token in tokens])
    erased = [
        (short, kind)
        for short, kind, text in store.rules()
        if kind != BLOCKED and any(map(is_word_or_possessive, [short, *tokenise(text)]))
    ]
    for short, kind in erased:
        store.remove_rule(short, kind)

    found = was_learned or erased
    lines = [f"Forgot “{word}”." if found else f"“{word}” was not among your learned words."]
    if shorts := [short for short, kind in erased if kind == ABBREVIATION and short != folded]:
        lines.append(f"These abbreviations held it, and went with it: {', '.join(shorts)}.")
    if store.has_rule(folded, BLOCKED):
        lines.append(
            "It stays blocked, so the list of blocked words holds it until you `allow` it."
        )
    else:
        lines.append("If it is in your files or in a model it comes back: `block` silences it.")
    if set_aside_files(store.path):
        lines.append(f"A damaged copy in {store.path.parent} may still hold it.")
    return " ".join(lines)


def change_each(action: str, texts: Sequence[str], notify: Callable[[str], None]) -> list[str]:
    """Adds, blocks, allows or forgets all the words, or none if one of them is no word."""
    change = {"add": add, "block": block, "allow": allow, "forget": forget}[action]
    words = [checked_word(text) for text in texts]
    return with_store(
        lambda store: [change(store, word) for word in words], notify, create=change is not forget
    )


def clear(store: Store) -> str:
    store.must_leave_no_trace = True
    for source in store.sources():
        store.set_text(source, [])
    for word, kind, _ in store.rules():
        store.remove_rule(word, kind)
    for copy in set_aside_files(store.path):
        copy.unlink()
    return "Erased all your words, rules and abbreviations."


def learned_words(store: Store) -> Counter[str]:
    """By each word's commonest written form."""
    forms: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for form, count in Counter(chain.from_iterable(store.texts())).most_common():
        if is_word(form):
            counts[forms.setdefault(fold(form), form)] += count
    return counts


def entries(store: Store) -> list[Entry]:
    """The rules, then the learned words, commonest first."""
    learned = learned_words(store)
    counts = {fold(word): count for word, count in learned.items()}
    found = [
        Entry(word=word, count=0, kind=kind, expansion=text)
        if kind == ABBREVIATION
        else Entry(word=text, count=counts.get(word, 0), kind=kind)
        for word, kind, text in store.rules()
    ]
    return found + [Entry(word=w, count=count, kind=LEARNED) for w, count in learned.most_common()]
