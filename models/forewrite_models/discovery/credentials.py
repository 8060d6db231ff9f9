"""Recognises files that hold secrets, by their names. It errs towards yes."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import PurePath

from forewrite_models.discovery.labels import bare_letters, bare_words, listed

_SUFFIX = re.compile(r"(?i)\.(?:env|pem|key|p12|pfx|gpg|pgp|asc|age|kdbx|tfvars|netrc)(?:\.|$)")
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z]{3})(?=\d)")
# `secrets-old` and `keys 2024` are lists of them, where `the-secret-garden` is not.
_ASIDE = rb"""\d+|old|new|bak|backup|copy|notes?|list|stuff|file|info|prod|production|staging|dev
    |local|work|home|personal|private|txt|md"""
_FOLDERS = (".ssh", ".aws", ".gnupg", "gnupg", ".password-store", "password-store")
# Where pass, gopass, passage, sops, ansible-vault and their like put text to be edited.
_TEMPORARY = re.compile(
    r"""^/(?:dev|run)/shm/ | ^/run/user/\d+/(?!gvfs/|doc/)
       | /(?:pass|passage|pa)\.[a-zA-Z0-9]{6,}/ | /(?:gopass|ansible-local|ansible-tmp)-[^/]*/
       | /(?:tmp|T|Temp)/(?:\d{6,}/[^/]+|(?:tmp\.?|\.tmp|gopass|sops|rbw)[^/]*)$""",
    re.VERBOSE,
)


def is_credentials_path(path: PurePath) -> bool:
    return bool(
        is_credentials_name(path.name, False)
        or any(is_credentials_name(part, True) for part in path.parts[:-1])
        or _TEMPORARY.search(path.as_posix())
    )


@lru_cache(1 << 11)
def is_credentials_name(name: str, is_folder: bool) -> bool:
    name = unicodedata.normalize("NFC", name)
    if is_folder:
        words = bare_letters(name).strip()
        return name.lower() in _FOLDERS or words in bare_words("folders")
    stem = name.rpartition(".")[0] or name
    return bool(_SUFFIX.search(name)) or any(
        _file_pattern().search(b" %b " % b" ".join(bare_letters(spelt).split()))
        for spelt in {stem, _WORD_EDGE.sub(" ", stem)}
    )


@cache
def _file_pattern() -> re.Pattern[bytes]:
    aside = b"".join(_ASIDE.split())
    return re.compile(rb"%b|(?:%b)(?:(?:%b) )*$" % (_any("files"), _any("endings"), aside))


def _any(field: str) -> bytes:
    return b"|".join(sorted(listed(field)))
