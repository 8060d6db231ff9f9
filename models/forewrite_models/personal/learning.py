"""Teaches the personal store from the writer's texts. A text learned again replaces its share."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from forewrite_models.discovery.folder import CREDENTIALS, Folder
from forewrite_models.discovery.privacy import Privacy
from forewrite_models.discovery.text_files import Skipped, file_tokens
from forewrite_models.errors import ForewriteError
from forewrite_models.ngrams.reader import Model
from forewrite_models.personal.store import Store, with_store
from forewrite_models.personal.store_file import ADDED
from forewrite_models.prose import is_prose_path
from forewrite_models.text.tokens import UNKNOWN, fold, is_word

MAX_ENTRIES = 200_000
MAX_TOKENS = 3_000_000


@dataclass
class Outcome:
    files: int = 0
    words: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"Learned {self.words:,} words from {self.files:,} file{'s' * (self.files != 1)}."


def learn_paths(
    paths: Sequence[Path],
    models: Sequence[Path],
    progress: Callable[[int, int], None],
    exclude: Sequence[str] = (),
    encoding: str = "utf-8",
) -> Outcome:
    notes: list[str] = []
    files = list(dict.fromkeys(file for path in paths for file in _files(path, exclude, notes)))
    texts, size = {}, 0
    for done, file in enumerate(files):
        progress(done, len(files) + 1)
        try:
            texts[file] = file_tokens(file, encoding)
        except Skipped as reason:
            notes.append(f"Skipped {file}: {reason}.")
        size += len(texts.get(file, ()))
        check_size(size)
    if not texts:
        raise ForewriteError(" ".join(["Found no prose to learn from.", *notes[:3]]))
    progress(len(files), len(files) + 1)
    outcome = learn_texts(texts, models)
    outcome.notes += notes
    return outcome


def learn_texts(texts: Mapping[Path, list[str]], models: Sequence[Path]) -> Outcome:
    """A word that is used only once is learned only if a model, or the store, knows it."""
    outcome = Outcome(files=len(texts))
    uses: Counter[str] = Counter()
    for form, count in Counter(chain.from_iterable(texts.values())).items():
        uses[fold(form)] += count
    doubtful = {word for word, count in uses.items() if count == 1 and is_word(word)}
    with ExitStack() as stack:
        for model in (stack.enter_context(closing(Model(path))) for path in models):
            doubtful = {word for word in doubtful if model.word_id(word) is None}
    by_source = {source_name(str(file)): tokens for file, tokens in texts.items()}
    action = partial(_replace_shares, by_source, doubtful)
    outcome.words = with_store(action, outcome.notes.append, create=any(map(is_word, uses)))
    return outcome


def source_name(origin: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(origin))).hexdigest()


def check_size(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise ForewriteError(
            f"Nothing was learned: your words would pass the limit of {MAX_TOKENS:,}. "
            "For that much text, make a model with `forewrite build`."
        )


def _replace_shares(texts: Mapping[str, list[str]], doubtful: set[str], store: Store) -> int:
    known = {word for word, kind, _ in store.rules() if kind == ADDED}
    size = sum(map(len, texts.values()))
    for tokens in map(store.text, set(store.sources()) - texts.keys()):
        known.update(map(fold, set(tokens)))
        size += len(tokens)
    check_size(size)
    one_offs = doubtful - known
    words = 0
    for source, tokens in texts.items():
        kept = [UNKNOWN if fold(token) in one_offs else token for token in tokens]
        words += sum(map(is_word, kept))
        store.set_text(source, kept)
    return words


def _files(path: Path, exclude: Sequence[str], notes: list[str]) -> list[Path]:
    if path.is_dir():
        folder = Folder(path, exclude)
        if folder.holds_home:
            raise ForewriteError(f"{path} holds the whole home folder; name a folder of writing")
        walk = folder.walk(is_prose_path, MAX_ENTRIES)
        files = sorted(map(Path, walk.files))
        notes += [f"Skipped {file}: {CREDENTIALS}." for file in walk.skipped[CREDENTIALS]]
        if not walk.is_complete:
            notes.append(f"Only {MAX_ENTRIES:,} names in {path} were looked at.")
        if reason := folder.why_private(folder.root, is_folder=True):
            notes.append(f"Skipped {path}: {reason}.")
        return files
    if not path.is_file():
        raise ForewriteError(f"{path}: no such file or folder")
    file = path.resolve()
    reason = Privacy([Path.cwd()], exclude).why_private(path.absolute())
    if not reason and file.suffix and not is_prose_path(file.name):
        reason = "its name is not that of a prose format"
    if reason:
        notes.append(f"Skipped {path}: {reason}.")
    return [] if reason else [file]
