"""What to run to get the neural model, for the way that this Forewrite was installed."""

import os
import shlex
import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

# The Neovim plugin leaves this file in the environment that it makes.
_NEOVIM_MARK = "forewrite-neovim"
_PIPX_MARK = "pipx_metadata.json"
_EXTRA = "neural"


def to_get_model(folder: Path | None = None) -> str:
    """A sentence. The folder is named if it is not the default one."""
    if folder and getattr(sys, "frozen", False):
        return "Clear the setting neural.path, to use the packaged one."
    return (not folder and _to_get_both()) or f"Run `{_install_model(folder)}`."


def to_get_runtime() -> str:
    """A sentence."""
    return _to_get_both() or f"Run `{_install_extra()}`, then `{_install_model(None)}`."


def _to_get_both() -> str | None:
    if getattr(sys, "frozen", False):
        return "Install Forewrite's full VS Code package, which carries it."
    if Path(sys.prefix, _NEOVIM_MARK).exists():
        return "In Neovim, run `:Forewrite install neural`."
    return None


def _install_model(folder: Path | None) -> str:
    own = shutil.which("forewrite", path=sysconfig.get_path("scripts"))
    on_path = shutil.which("forewrite")
    program = own if own and not (on_path and Path(own).samefile(on_path)) else "forewrite"
    return _command(program, "neural", "install", *(["-o", str(folder)] if folder else []))


def _install_extra() -> str:
    from importlib.metadata import requires

    # By their own names: in an index, the name `forewrite` may be somebody else's.
    parts = (requirement.partition(";") for requirement in requires("forewrite") or [])
    packages = [package.strip() for package, _, marker in parts if _EXTRA in marker]
    if Path(sys.prefix, _PIPX_MARK).exists():
        return _command("pipx", "inject", Path(sys.prefix).name, *packages)
    if find_spec("pip") and not Path(sys.prefix, "uv-receipt.toml").exists():
        return _command(sys.executable, "-m", "pip", "install", *packages)
    return _command("uv", "pip", "install", "--python", sys.executable, *packages)


def _command(*words: str) -> str:
    if os.name == "nt":
        # Its shells take `>` and `<` for redirections, unless they are in quotes.
        return " ".join(f'"{word}"' if set(word) & set(" <>&,") else word for word in words)
    return shlex.join(words)
