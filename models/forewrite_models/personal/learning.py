"""Teaches the personal store from the writer's texts, and has it forget them.

A text counts once, however many files hold it, and goes with the last of them.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from forewrite_models.discovery.folder import Folder
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal.named_files import MAX_ENTRIES, Gathered, counted, gather
from forewrite_models.personal.places import Place, file_key, folder_key, place_of, text_key
from forewrite_models.personal.store import Store, with_store
from forewrite_models.personal.store_file import ADDED
from forewrite_models.reading import ReadOptions
from forewrite_models.shipped import LANGUAGES, shipped_model
from forewrite_models.text.tokens import UNKNOWN, fold, is_word

MAX_TOKENS = 3_000_000


class TooMuchText(ForewriteError):
    def __str__(self) -> str:
        return (
            f"Nothing was learned: your words would pass the limit of {MAX_TOKENS:,}. Forget a"
            " folder that was learned before; for more text, build a model of it instead."
        )


@dataclass
class Outcome:
    files: int = 0
    words: int = 0
    forgotten: int = 0  # files
    unsettled_tokens: int = 0
    skipped: list[tuple[str, str]] = field(default_factory=list)  # each name, and why
    notes: list[str] = field(default_factory=list)

    def some_skipped(self, most: int) -> list[str]:
        lines = [f"Skipped {name}: {reason}." for name, reason in self.skipped[:most]]
        more = len(self.skipped) - len(lines)
        return lines + [f"Skipped {more:,} more."] * bool(more)

    def __str__(self) -> str:
        learned = f"Learned {counted(self.words, 'word')} from {counted(self.files, 'file')}."
        gone = f" Forgot {counted(self.forgotten, 'file')}, now deleted or skipped."
        return learned + gone * bool(self.forgotten)


def learn_paths(
    paths: Sequence[Path],
    models: Sequence[Path],
    progress: Callable[[int, int], None],
    exclude: Sequence[str] = (),
    options: ReadOptions | None = None,
    roots: Sequence[Path] | None = None,
) -> Outcome:
    """Makes the store match the files and folders. The default root is the current folder."""
    gathered = gather(paths, [Path.cwd()] if roots is None else roots, exclude)
    texts, distinct, size = {}, set(), 0
    for file, tokens in gathered.read(options or ReadOptions(), progress):
        texts[file] = tokens
        if tokens not in distinct:
            distinct.add(tokens)
            if (size := size + tokens.count(" ")) > MAX_TOKENS:
                raise TooMuchText
    outcome = _learn(texts, models, gathered, in_haste=False)
    outcome.skipped = gathered.skipped
    if not (texts or outcome.forgotten):
        raise ForewriteError(" ".join(["Found no prose to learn from.", *outcome.some_skipped(3)]))
    outcome.notes += gathered.remarks
    return outcome


def learn_saved(texts: Mapping[Path, str], models: Sequence[Path]) -> Outcome:
    """From each file's tokens. The cost follows the change, and `settle` is left for later."""
    return _learn(texts, models, Gathered(), in_haste=True)


def settle(notify: Callable[[str], None], even_if_settled: bool) -> None:
    """Recounts the model from the texts."""

    def recount(store: Store) -> None:
        store.must_recount = even_if_settled or not store.is_settled()

    with_store(recount, notify, create=False)


def forget_paths(paths: Sequence[Path], notify: Callable[[str], None]) -> str:
    """The files and folders need not exist any more."""

    def forget(store: Store) -> int:
        store.must_leave_no_trace = True
        reals = [Path(os.path.realpath(path)) for path in paths]
        # Format 1 did not record folders, so its files are found by their own names.
        present = [file for real in reals if real.is_dir() for file in _walked(real)]
        return store.remove_places(_files_at(store, reals).union(map(file_key, present)))

    if forgotten := with_store(forget, notify, create=False):
        return f"Forgot what was learned from {counted(forgotten, 'file')}."
    return "Nothing had been learned from there."


def _walked(folder: Path) -> list[Path]:
    walk = Folder(folder, take_all=True).walk(lambda _: True, MAX_ENTRIES)
    return list(map(Path, walk.files))


def _learn(
    texts: Mapping[Path, str], models: Sequence[Path], gathered: Gathered, in_haste: bool
) -> Outcome:
    """A word that is used only once is learned only if a model, or the store, knows it.

    With no models, the shipped ones judge.
    """
    forms = Counter(chain.from_iterable(map(str.split, set(texts.values()))))
    uses: Counter[str] = Counter()
    for form, count in forms.items():
        uses[fold(form)] += count
    doubtful = {word for word, count in uses.items() if count == 1 and is_word(word)}
    for path in models or filter(Path.exists, map(shipped_model, LANGUAGES)):
        with closing(Model(path)) as model:
            doubtful = {word for word in doubtful if model.word_id(word) is None}
    outcome = Outcome(files=len(texts))

    def replace(store: Store) -> Store:
        outcome.forgotten = _make_room(store, texts, gathered)
        added = {word for word, kind, _ in store.rules() if kind == ADDED}
        one_offs = doubtful - added - store.words_among(doubtful)
        unknown = {form: UNKNOWN for form in forms if fold(form) in one_offs}
        for file, tokens in texts.items():
            _add(store, file, tokens, unknown)
        if store.size() > MAX_TOKENS and texts:
            raise TooMuchText
        outcome.words = sum(n for form, n in forms.items() if is_word(form) and form not in unknown)
        return store

    store = with_store(
        replace, outcome.notes.append, create=any(map(is_word, uses)), in_haste=in_haste
    )
    outcome.unsettled_tokens = store.unsettled_tokens
    return outcome


def _make_room(store: Store, texts: Mapping[Path, str], gathered: Gathered) -> int:
    """Removes what the files taught before. Returns how many files are gone for good."""
    store.remove_places(map(file_key, texts))
    gone = _files_at(store, gathered.renewed).union(map(file_key, gathered.private))
    unjudged = set(map(file_key, gathered.unjudged))
    unjudged |= _files_at(store, [path for path in gathered.unjudged if path.is_dir()])
    return store.remove_places(gone - unjudged)


def _add(store: Store, file: Path, tokens: str, unknown: Mapping[str, str]) -> None:
    if not any(map(is_word, split := tokens.split())):
        return
    kept = " ".join([unknown.get(token, token) for token in split])
    place, source = place_of(file), text_key(tokens)
    # A file that has moved keeps its inode. Format 1 kept neither that nor the text as it was read.
    others = [other for key in {source, text_key(kept)} for other in store.places_of(key)]
    moved = [other for other in others if not other.folders or _is_same(other, place)]
    store.remove_places(other.file for other in moved)
    store.set_text(source, kept)
    store.add_place(place, source)


def _is_same(one: Place, other: Place) -> bool:
    # Some file systems give every file the inode 0.
    return one.inode == other.inode and one.inode not in ("", "0")


def _files_at(store: Store, paths: Iterable[Path]) -> set[str]:
    return {key for path in paths for key in (file_key(path), *store.files_under(folder_key(path)))}
