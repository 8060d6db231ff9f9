"""Recognises files that hold secrets, by name or by what is in them. It errs towards yes."""

import re
from pathlib import PurePath

_NAME = re.compile(
    r"""(?<![a-z])(?: pass(?:word|wd|phrase|code)s? | creds | credentials? | secrets? | tokens?
                    | logins | keys | 2fa | totp | seed.?phrase | htpasswd
                    | (?:api|access|private|secret|license|recovery|ssh).?keys?
                    | (?:recovery|backup).?(?:code|phrase|kit)s?
                    | id_(?:rsa|dsa|ecdsa|ed25519) )(?![a-z])
       | \.(?:env|pem|key|p12|pfx|gpg|pgp|asc|age|kdbx|tfvars|netrc)(?:\.|$)""",
    re.VERBOSE,
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FOLDER = re.compile(r"\.?(?:secrets?|credentials|passwords|password-store|gnupg)|\.ssh|\.aws")
# Where pass, gopass, passage, sops, ansible-vault and their like put text to be edited.
_TEMPORARY = re.compile(
    r"""^/(?:dev|run)/shm/ | ^/run/user/\d+/(?!gvfs/|doc/)
       | /(?:pass|passage|pa)\.[a-zA-Z0-9]{6,}/ | /(?:gopass|ansible-local|ansible-tmp)-[^/]*/
       | /(?:tmp|T|Temp)/(?:\d{6,}/[^/]+|(?:tmp\.?|\.tmp|gopass|sops|rbw)[^/]*)$""",
    re.VERBOSE,
)
_HINTS = ("passw", "passphrase", "secret", "token", "key")
_LINE = re.compile(
    r""".*-----begin\ [a-z\ ]{0,20}private\ key.*
       | (?: (?:\S+\s+){0,4} \S*? (?:pass(?:word|wd|phrase)|(?:api|access|secret)[_\ -]?key)
           | \W* (?:export\s+)? (?:\w+[_.-])? (?:secret|token) )
         ["'*\s]*+ [:=] [*\s]*+ [^\s\ufffc\ufdd0]{4,} [\s\ufdd0]*""",
    re.VERBOSE,
)
MAX_LINE = 300


def is_credentials_path(path: PurePath) -> bool:
    return bool(
        _NAME.search(path.name.lower())
        or _NAME.search(_CAMEL_HUMP.sub(" ", path.name).lower())
        or any(_FOLDER.fullmatch(part.lower()) for part in path.parts[:-1])
        or _TEMPORARY.search(path.as_posix())
    )


def holds_credentials(text: str) -> bool:
    """Whether there is a private key, or a line such as `Wifi password: something`."""
    text = text.lower()
    # Plain searches first: they pass over megabytes in the time that a pattern takes for pages.
    for hint in _HINTS:
        at = text.find(hint)
        while at >= 0:
            before = text[max(0, at - MAX_LINE) : at].rpartition("\n")[2]
            after = text[at : at + MAX_LINE].partition("\n")[0]
            if len(before + after) < MAX_LINE and _LINE.fullmatch((before + after).strip()):
                return True
            at = text.find(hint, at + len(after))
    return False
