"""Writes the credits and the licence notices that ship beside the model."""

import gzip
from collections.abc import Sequence
from pathlib import Path

from .packages import Package

_INTRODUCTION = """\
# Credits

`english.db` holds weighted counts of runs of up to five words. They were taken from the prose of
the packages below, which was extracted, filtered and pruned; the counts from `pocketsphinx` are
estimated from its language model. `vectors.npz` is computed from the same prose. Some of the text
is under CC BY-SA, so both files are offered under
[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/). Forewrite's code is under the MIT
licence.

`profanity.txt` is a model-labelled selection from `naughty-words` and `cuss`, with words and
inflections added, under [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/).

`NOTICES.txt.gz` holds the packages' own copyright and licence notices. None of the authors
endorses Forewrite.

| Package | From | Version | Licence | Credit |
|---|---|---|---|---|
"""


def write_credits(packages: Sequence[Package], unpacked: Path, target: Path) -> None:
    rows = [
        f"| `{p.name}` | {p.registry} | {p.version} | {p.licence} | {p.credit} |\n"
        for p in packages
    ]
    (target / "CREDITS.md").write_text(_INTRODUCTION + "".join(rows), encoding="utf-8")
    notices = b"".join(_notices(package, unpacked / package.stem) for package in packages)
    (target / "NOTICES.txt.gz").write_bytes(gzip.compress(notices, mtime=0))


def _notices(package: Package, root: Path) -> bytes:
    paths = package.matches(root, package.notices)
    heading = f"==== {package.name} {package.version} ====\n\n".encode()
    return heading + b"\n".join(path.read_bytes() for path in paths) + b"\n\n"
