"""Moves the writer's words in and out: as the JSON of `entries`, or as a plain list of words."""

import json
from collections.abc import Sequence

from forewrite_models.errors import ForewriteError
from forewrite_models.personal import actions, learning
from forewrite_models.personal.actions import Entry, checked_expansion, checked_short
from forewrite_models.personal.places import IMPORTED
from forewrite_models.personal.store import Store
from forewrite_models.personal.store_file import ABBREVIATION, ADDED, ALLOWED, BLOCKED, LEARNED
from forewrite_models.reading.word_lists import parse_word_list
from forewrite_models.text.tokens import UNKNOWN, fold, is_one_word, is_term, normalise

# The server reads every rule at each change.
MAX_RULES = 200_000
# In this order, so that a word that is both added and blocked stays blocked.
_RULES = {ADDED: actions.add, ALLOWED: actions.allow, BLOCKED: actions.block}


def as_json(entries: Sequence[Entry]) -> str:
    lines = [json.dumps(entry, ensure_ascii=False) for entry in entries]
    return "[\n" + ",\n".join(lines) + "\n]" if lines else "[]"


def parse(text: str, label: str, column: str | None = None) -> tuple[list[Entry], list[str]]:
    """The entries, and notes on those that were skipped."""
    text = text.removeprefix("\ufeff")
    if text.lstrip().startswith(("[", "{")):
        listed = _parse_json(text)
        entries = [entry for entry in listed if _is_usable(entry)]
        left = len(listed) - len(entries)
        note = f"Skipped {left:,} of {label}: not words, or like keys." if left else None
    else:
        found = parse_word_list(text, label, column)
        terms = {line: normalise(" ".join(line[1].split())) for line in found.skipped}
        found.skipped = [line for line, term in terms.items() if not is_term(term)]
        words = [*found.words, *filter(is_term, terms.values())]
        entries, note = [Entry(word=word, count=0, kind=ADDED) for word in words], found.summary()
        if not entries:
            raise ForewriteError("it has no line with a word or a name")
    if sum(entry["kind"] != LEARNED for entry in entries) > MAX_RULES:
        raise ForewriteError(f"it is over the limit of {MAX_RULES:,} added words and other rules")
    return entries, [note] if note else []


def merge(store: Store, entries: Sequence[Entry]) -> str:
    for kind, apply in _RULES.items():
        for entry in entries:
            if entry["kind"] == kind:
                apply(store, entry["word"])
    for entry in entries:
        if entry["kind"] == ABBREVIATION:
            actions.abbreviate(store, entry["word"], entry["expansion"])
    # Only words that are new here, so that importing twice adds no weight.
    known = set(map(fold, actions.learned_words(store)))
    new = [e for e in entries if e["kind"] == LEARNED and fold(e["word"]) not in known]
    wanted = {entry["word"]: entry["count"] for entry in new}
    counts = _within(wanted, max(0, learning.MAX_TOKENS - store.size()))
    if counts:
        alone = "".join(f"{UNKNOWN} {word} " * count for word, count in counts.items()) + UNKNOWN
        store.set_text(IMPORTED.file, f"{store.text(IMPORTED.file)} {alone}".lstrip())
        store.add_place(IMPORTED, IMPORTED.file)
    imported = len(entries) - len(wanted) + len(counts)
    lines = [f"Imported {imported:,} entr{'y' if imported == 1 else 'ies'}."]
    if counts != wanted:
        lines.append("The learned words' counts were scaled down, to keep within the limit.")
    if len(counts) < len(wanted):
        lines.append(f"The rarest {len(wanted) - len(counts):,} had no room.")
    return " ".join(lines)


def _within(counts: dict[str, int], room: int) -> dict[str, int]:
    if (total := sum(counts.values())) <= room:
        return counts
    commonest = sorted(counts, key=lambda word: -counts[word])[:room]
    return {word: 1 + counts[word] * (room - len(commonest)) // total for word in commonest}


def _is_usable(entry: Entry) -> bool:
    return (is_one_word if entry["kind"] == LEARNED else is_term)(entry["word"])


def _parse_json(text: str) -> list[Entry]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ForewriteError(f"it is not valid JSON ({error})") from error
    if not isinstance(items, list):
        raise ForewriteError("it is not a list, as `forewrite words export` writes")
    return [_entry(item, number) for number, item in enumerate(items, start=1)]


def _entry(item: object, number: int) -> Entry:
    match item:
        case {"word": str(word), "kind": "abbreviation", "expansion": str(text)}:
            text = checked_expansion(text)
            return Entry(word=checked_short(word), count=0, kind=ABBREVIATION, expansion=text)
        case {"word": str(word), "kind": "learned", "count": int(count)} if count > 0:
            return Entry(word=normalise(word.strip()), count=count, kind=LEARNED)
        case {"word": str(word), "kind": str(kind)} if kind in _RULES:
            return Entry(word=normalise(word.strip()), count=0, kind=kind)
    raise ForewriteError(f"entry {number} is not one that `forewrite words export` writes")
