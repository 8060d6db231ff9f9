"""The workspace's model: a settled count, with a few small layers for what has changed since.

The index plans each piece of work, someone else runs it, and the index takes in the result.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from forewrite_models.file_stamp import Stamp
from forewrite_models.ngrams.in_memory import Change
from forewrite_models.ngrams.layered import min_counts_of, with_change
from forewrite_models.ngrams.reader import Model
from forewrite_models.workspace.drafts import Draft
from forewrite_models.workspace.recounting import Counted, FileBatch, Report, Tokens, amend, recount
from forewrite_models.workspace.survey import newest_first

NAME = "workspace"
# No more than this takes less time to read than a process takes to start.
QUICK_BYTES = 64_000
# A workspace this small is recounted as quickly as a change to it is counted.
SMALL_BYTES = 20_000
_PREVIEW_FROM_BYTES = 2_000_000
_RECOUNT_FROM_SHARE = 0.4
# A layer takes in those below it, unless they are this large and this many times its size.
_LAYER_TOKENS = 2_000
_LAYER_RATIO = 4
_BYTES_A_TOKEN = 5

Version = Stamp | Draft


class _Amendment(NamedTuple):
    change: Change
    tokens: int
    model: Model  # with all that is below it


@dataclass(frozen=True)
class IndexUpdate:
    job: Callable[[Report], Counted]
    is_quick: bool
    versions: Mapping[str, Version]
    layers_kept: int | None  # None for a recount


class Index:
    def __init__(self) -> None:
        self.size = 0  # in bytes
        self._versions: Mapping[str, Version] = {}
        self._texts: dict[str, Tokens] = {}
        self._written = ""  # the tokens that the texts' codes stand for
        self._settled: Model | None = None
        self._layers: list[_Amendment] = []

    @property
    def model(self) -> Model | None:
        return self._layers[-1].model if self._layers else self._settled

    @property
    def is_settled(self) -> bool:
        return not self._layers

    def plan(self, wanted: Mapping[str, Version], held_back: frozenset[str]) -> IndexUpdate | None:
        """None if nothing has changed."""
        versions = self._versions
        new = {p: v for p, v in wanted.items() if not _is_same(versions.get(p), v)}
        old = [p for p in versions.keys() - wanted.keys() | new.keys() if p in versions]
        if not (new or old):
            return None
        new_size, old_size = (
            sum(v.size for v in side) for side in (new.values(), map(versions.__getitem__, old))
        )
        size, changed = self.size + new_size - old_size, max(new_size, old_size)
        stamps = {p: v for p, v in new.items() if isinstance(v, Stamp)}
        drafts = {p: v.text for p, v in new.items() if isinstance(v, Draft)}
        batch = FileBatch({**drafts, **dict.fromkeys(newest_first(stamps))}, held_back)

        is_quick = changed <= QUICK_BYTES
        is_most = not is_quick and changed > _RECOUNT_FROM_SHARE * size
        if not self._settled or size <= SMALL_BYTES or is_most:
            kept = {path: self._texts[path] for path in wanted if path not in new}
            previews = not self._settled and size > _PREVIEW_FROM_BYTES
            return IndexUpdate(
                partial(recount, batch, kept, self._written, previews),
                size <= SMALL_BYTES,
                wanted,
                None,
            )

        layers, tokens = len(self._layers), 0 if is_quick else changed // _BYTES_A_TOKEN
        while layers and self._layers[layers - 1].tokens <= max(
            _LAYER_TOKENS, _LAYER_RATIO * tokens
        ):
            layers -= 1
            tokens += self._layers[layers].tokens
        earlier = [layer.change for layer in self._layers[layers:]]
        texts = [self._texts[path] for path in old]
        job = partial(amend, batch, texts, self._written, earlier, min_counts_of(self._settled))
        return IndexUpdate(job, is_quick and tokens * _BYTES_A_TOKEN <= QUICK_BYTES, wanted, layers)

    def plan_settling(self) -> IndexUpdate:
        """Folds the layers in, after which the model is exactly a fresh index's."""
        job = partial(recount, FileBatch({}, frozenset()), dict(self._texts), self._written, False)
        return IndexUpdate(job, False, self._versions, None)

    def apply(self, plan: IndexUpdate, counted: Counted) -> list[Model]:
        """Returns the models that are no longer used, to be closed."""
        for path in self._versions.keys() - plan.versions.keys():
            del self._texts[path]
        self._texts.update(counted.texts)
        self._versions = plan.versions
        self.size = sum(version.size for version in plan.versions.values())
        if plan.layers_kept is None:
            self._written = counted.written
            return self.start_from(counted.settled)
        unused = [layer.model for layer in self._layers[plan.layers_kept :]]
        del self._layers[plan.layers_kept :]
        if (below := self.model) and (model := with_change(below, *counted.models)) is not below:
            self._layers.append(_Amendment(counted.change, counted.change.tokens, model))
        return unused

    def start_from(self, settled: bytes | None) -> list[Model]:
        """Returns the models that are no longer used."""
        unused = [layer.model for layer in self._layers] + (
            [self._settled] if self._settled else []
        )
        self._settled, self._layers = Model.from_bytes(settled, NAME) if settled else None, []
        return unused


def _is_same(earlier: Version | None, now: Version) -> bool:
    if isinstance(now, Draft):
        return isinstance(earlier, Draft) and earlier.words == now.words
    return earlier == now
