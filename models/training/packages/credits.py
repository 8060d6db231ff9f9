"""Writes the credits and the licence notices that ship beside the models."""

import gzip
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from training.packages.pins import Package, pinned_packages
from training.recipes import LanguageRecipe

_INTRODUCTION = """\
# Credits

`english.db` and the other `.db` files hold weighted counts of words and of runs of up to five
words. They were taken from the prose of the packages below, which was extracted, filtered and
pruned, and from model-written text that is kept with Forewrite's source. The counts from
`wordfreq` and `pocketsphinx` are estimated from their frequencies and probabilities. Dictionaries
only decide which words are kept, and their case. `vectors.npz` is fitted to the English prose,
starting from spaCy's word vectors.

Some of the text is under CC BY-SA, so these files are offered under
[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/). What the models for languages other
than English take from packages under the Mozilla Public License stays available under
[that licence](https://www.mozilla.org/MPL/2.0/); its source is the Debian package named below.
Forewrite's code is under the MIT licence.

The lists of profanity are model-labelled selections from `naughty-words` and `cuss`, with words and
inflections added, under [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/).

`NOTICES.txt.gz` holds the packages' own copyright and licence notices. None of the authors
endorses Forewrite.

| Package | From | Version | Used for | Licence | Credit |
|---|---|---|---|---|---|
"""


def write_credits(recipes: Sequence[LanguageRecipe], work: Path, target: Path) -> None:
    rows = []
    sharing: defaultdict[bytes, list[Package]] = defaultdict(list)
    for package in pinned_packages().values():
        users = [recipe.language for recipe in recipes if package.name in recipe.packages]
        use = " ".join(users) or "profanity"
        cells = (package.registry, package.version, use, package.licence, package.credit)
        rows.append(f"| `{package.name}` | {' | '.join(cells)} |\n")
        notice = b"\n".join(path.read_bytes() for path in package.files(work, package.notices))
        sharing[notice].append(package)
    (target / "CREDITS.md").write_text(_INTRODUCTION + "".join(rows), encoding="utf-8")
    notices = b"".join(_heading(packages) + text + b"\n\n" for text, packages in sharing.items())
    (target / "NOTICES.txt.gz").write_bytes(gzip.compress(notices, mtime=0))


def _heading(packages: Sequence[Package]) -> bytes:
    return "".join(f"==== {each.name} {each.version} ====\n\n" for each in packages).encode()
