"""Downloads and unpacks a pinned package through its registry's own client. Installs nothing."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from training.packages.pins import Package


def fetch(package: Package, work: Path) -> None:
    """A package whose folder exists is taken to be complete."""
    root = package.root(work)
    if root.exists():
        return
    root.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=root.parent) as name:
        folder = Path(name)
        _FETCHERS[package.registry](package, folder, folder / "unpacked")
        (folder / "unpacked").rename(root)


def _run(folder: Path, *command: str | Path) -> None:
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if finished.returncode:
        raise SystemExit(f"{finished.stderr}failed: {' '.join(map(str, command))}")


def _debian(package: Package, folder: Path, root: Path) -> None:
    _run(folder, "apt-get", "-qq", "download", f"{package.name}={package.version}")
    _run(folder, "dpkg-deb", "--extract", *folder.glob("*.deb"), root)


def _debian_source(package: Package, folder: Path, root: Path) -> None:
    """Asks the machine's own Debian mirrors, with source lists that are kept in `folder`."""
    targets = ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main"]
    listed = subprocess.check_output(
        [*targets, "Origin: Debian", "Created-By: Packages"], text=True
    )
    (folder / "sources.list").write_text("\n".join(sorted(set(listed.splitlines()))))
    (folder / "lists" / "partial").mkdir(parents=True)
    apt = [
        "apt-get",
        "-qq",
        f"-oDir::Etc::SourceList={folder / 'sources.list'}",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={folder / 'lists'}",
        f"-oDir::Cache={folder}",
    ]
    _run(folder, *apt, "update")
    _run(folder, *apt, "source", "--download-only", f"{package.name}={package.version}")
    [archive] = (path for path in folder.glob("*.orig.tar.*") if path.suffix != ".asc")
    root.mkdir()
    # Bundled projects have licences of their own.
    skipped = [f"--exclude={name}" for name in ("third_party", "vendor", "test", "tests")]
    _run(root, "tar", "--extract", "--strip-components=1", *skipped, "--file", archive)


def _pypi(package: Package, folder: Path, root: Path) -> None:
    options = ["--quiet", "--no-deps", "--only-binary=:all:"]
    _run(
        folder,
        sys.executable,
        "-m",
        "pip",
        "download",
        *options,
        f"{package.name}=={package.version}",
    )
    shutil.unpack_archive(next(folder.glob("*.whl")), root, "zip")


def _npm(package: Package, folder: Path, root: Path) -> None:
    _run(folder, "npm", "pack", "--silent", f"{package.name}@{package.version}")
    shutil.unpack_archive(next(folder.glob("*.tgz")), root, filter="data")


def _conda_forge(package: Package, folder: Path, root: Path) -> None:
    options = ["--yes", "--quiet", "--no-deps", "--channel=conda-forge", f"--root-prefix={folder}"]
    _run(folder, "micromamba", "create", *options, "-p", root, f"{package.name}={package.version}")


_FETCHERS = {
    "debian": _debian,
    "debian-source": _debian_source,
    "pypi": _pypi,
    "npm": _npm,
    "conda-forge": _conda_forge,
}
