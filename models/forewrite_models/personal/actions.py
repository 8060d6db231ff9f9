"""What a writer can do to a word. Each action returns a sentence on what it did."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, product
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
from forewrite_models.text.tokens import (
    UNKNOWN,
    fold,
    is_one_word,
    is_term,
    is_word,
    normalise,
    tokenise,
    word_start,
)

MAX_EXPANSION_LENGTH = 2000


class Entry(TypedDict):
    word: str
    count: int
    kind: str
    expansion: NotRequired[str]


def checked_term(text: str) -> str:
    """A word, or a name such as `Node.js` or `Priya Raman`."""
    term = normalise(" ".join(text.split()))
    if not is_term(term):
        raise ForewriteError(
            f"{text[:60]!r} is not a word or a name, or it looks like a key. "
            "For anything else, make an abbreviation."
        )
    return term


def checked_short(text: str) -> str:
    word = normalise(text.strip())
    if not (is_one_word(word) and word_start(word, len(word)) == 0):
        raise ForewriteError(f"{text[:60]!r} is not one word: letters, with apostrophes at most")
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
    return f"Added “{word}”."


def block(store: Store, word: str) -> str:
    store.remove_rule(fold(word), ALLOWED)
    store.set_rule(fold(word), BLOCKED, word)
    return f"Blocked “{word}”. Allow it to bring it back."


def allow(store: Store, word: str) -> str:
    store.remove_rule(fold(word), BLOCKED)
    store.set_rule(fold(word), ALLOWED, word)
    return f"Allowed “{word}”."


def abbreviate(store: Store, word: str, expansion: str) -> str:
    store.set_rule(fold(word), ABBREVIATION, expansion)
    return f"“{word}” now offers “{expansion}”."


def forget(store: Store, word: str) -> str:
    """Erases the word and its possessive, and its own rules. No n-gram is made across the gap."""
    folded, wanted = fold(word), list(map(fold, tokenise(word)))
    store.must_leave_no_trace = True
    found = False
    # A name such as `C++` is not in the texts, and must not take the word `C` with it.
    if "".join(wanted) == folded.replace(" ", ""):
        for source, tokens in list(store.texts()):
            if (kept := _without(wanted, tokens)) != tokens:
                store.set_text(source, kept)
                found = True
    for kind, form in product((ADDED, ALLOWED, ABBREVIATION), (folded, f"{folded}'s")):
        found |= store.remove_rule(form, kind)

    lines = [f"Forgot “{word}”." if found else f"“{word}” was not among your learned words."]
    holders = [
        f"“{short if kind == ABBREVIATION else text}”"
        for short, kind, text in store.rules()
        if kind != BLOCKED and _without(wanted, tokens := " ".join(tokenise(text))) != tokens
    ]
    if holders:
        lines.append(f"These abbreviations and names hold it, and are kept: {', '.join(holders)}.")
    if store.has_rule(folded, BLOCKED):
        lines.append("It stays blocked, so the list of blocked words holds it until you allow it.")
    else:
        lines.append("If it is in your files or in a model it comes back: block it to silence it.")
    if set_aside_files(store.path):
        lines.append(f"A damaged copy in {store.path.parent} may still hold it.")
    return " ".join(lines)


def _without(wanted: list[str], text: str) -> str:
    """The tokens with UNKNOWN for each run that is the folded ones, or their possessive."""
    if not wanted or wanted[0] not in fold(text):
        return text
    tokens, last = text.split(), len(wanted) - 1
    folded = list(map(fold, tokens))
    for end in range(last, len(tokens)):
        if (
            folded[end] in (wanted[-1], f"{wanted[-1]}'s")
            and folded[end - last : end] == wanted[:-1]
        ):
            tokens[end - last : end + 1] = [UNKNOWN] * len(wanted)
    return " ".join(tokens)


def change_each(action: str, texts: Sequence[str], notify: Callable[[str], None]) -> list[str]:
    """Adds, blocks, allows or forgets all the words, or none if one of them is no word."""
    change = {"add": add, "block": block, "allow": allow, "forget": forget}[action]
    words = [checked_term(text) for text in texts]
    return with_store(
        lambda store: [change(store, word) for word in words], notify, create=change is not forget
    )


def set_abbreviation(short: str, expansion: str, notify: Callable[[str], None]) -> str:
    word, text = checked_short(short), checked_expansion(expansion)
    return with_store(lambda store: abbreviate(store, word, text), notify, create=True)


def clear_learned(store: Store) -> str:
    store.must_leave_no_trace = True
    store.remove_texts()
    return "Erased all that was learned. Your rules and abbreviations are kept."


def clear(store: Store) -> str:
    clear_learned(store)
    store.remove_rules()
    for copy in set_aside_files(store.path):
        copy.unlink()
    return "Erased all your words, rules and abbreviations."


def learned_words(store: Store) -> Counter[str]:
    """By each word's commonest written form."""
    forms: dict[str, str] = {}
    counts: Counter[str] = Counter()
    tokens = chain.from_iterable(text.split() for _, text in store.texts())
    for form, count in Counter(tokens).most_common():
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
