"""Moves the writer's words in and out: as the JSON of `entries`, or as a plain list of words."""

import json
from collections.abc import Sequence

from forewrite_models.errors import ForewriteError
from forewrite_models.personal import actions
from forewrite_models.personal.actions import Entry, checked_expansion, checked_word
from forewrite_models.personal.learning import check_size, source_name
from forewrite_models.personal.store import Store
from forewrite_models.personal.store_file import ABBREVIATION, ADDED, ALLOWED, BLOCKED, LEARNED
from forewrite_models.text.tokens import UNKNOWN, fold

MAX_ENTRIES = 200_000
# In this order, so that a word that is both added and blocked stays blocked.
_RULES = {ADDED: actions.add, ALLOWED: actions.allow, BLOCKED: actions.block}
_IMPORTED = source_name("")


def as_json(entries: Sequence[Entry]) -> str:
    lines = [json.dumps(entry, ensure_ascii=False) for entry in entries]
    return "[\n" + ",\n".join(lines) + "\n]" if lines else "[]"


def parse(text: str) -> tuple[list[Entry], list[str]]:
    """The entries, and a note for each line of a plain list that is not one word."""
    text = text.removeprefix("\ufeff")
    entries, notes = [], []
    if text.lstrip().startswith(("[", "{")):
        entries = _parse_json(text)
    else:
        for number, line in enumerate(text.splitlines(), start=1):
            try:
                if line.strip() and not line.lstrip().startswith("#"):
                    entries.append(Entry(word=checked_word(line), count=0, kind=ADDED))
            except ForewriteError:
                notes.append(f"Skipped line {number}: {line[:60]!r} is not one word.")
        if not entries:
            raise ForewriteError("it has no line with just one word")
    if len(entries) > MAX_ENTRIES:
        raise ForewriteError(f"it is over the limit of {MAX_ENTRIES:,} words")
    return entries, notes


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
    check_size(sum(map(len, store.texts())) + sum(2 * entry["count"] for entry in new))
    alone = [token for entry in new for token in [UNKNOWN, entry["word"]] * entry["count"]]
    store.set_text(_IMPORTED, store.text(_IMPORTED) + alone + [UNKNOWN] * bool(alone))
    return f"Imported {len(entries):,} entr{'y' if len(entries) == 1 else 'ies'}."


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
            return Entry(word=checked_word(word), count=0, kind=ABBREVIATION, expansion=text)
        case {"word": str(word), "kind": "learned", "count": int(count)} if count > 0:
            return Entry(word=checked_word(word), count=count, kind=LEARNED)
        case {"word": str(word), "kind": str(kind)} if kind in _RULES:
            return Entry(word=checked_word(word), count=0, kind=kind)
    raise ForewriteError(f"entry {number} is not one that `forewrite words export` writes")
