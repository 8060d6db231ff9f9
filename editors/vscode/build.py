"""Builds the VS Code extension as a .vsix, by default with the server and its models inside."""

import argparse
import importlib.util
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
SKETCH = "> **If you have any questions, please l**▏*et me know*"
MAX_MEGABYTES = 250

_SYSTEMS = {"Linux": "linux", "Darwin": "darwin", "Windows": "win32"}
_PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def platform_target() -> str:
    """VS Code's name for this platform. PyInstaller builds for no other."""
    system, processor = platform.system(), platform.machine().lower()
    if system not in _SYSTEMS or processor not in _PROCESSORS:
        sys.exit(f"There is no platform package for {system} on {processor}. Use --no-server.")
    return f"{_SYSTEMS[system]}-{_PROCESSORS[processor]}"


def run(program: str, *arguments: str | Path, folder: Path = HERE) -> str:
    search = os.pathsep.join([str(HERE / "node_modules" / ".bin"), os.environ.get("PATH", "")])
    found = shutil.which(program, path=search)
    if not found:
        sys.exit(f"{program} was not found. The build needs Node.js 20 or later, with npm.")
    result = subprocess.run([found, *arguments], cwd=folder, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout}{Path(program).name} failed.")
    return result.stdout


def install_node_packages() -> None:
    installed = HERE / "node_modules" / ".package-lock.json"
    if not installed.exists() or (HERE / "package-lock.json").stat().st_mtime > (
        installed.stat().st_mtime
    ):
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")


def stage_client(stage: Path) -> None:
    run("npm", "run", "check")
    run("npm", "run", "bundle", "--", f"--outfile={stage / 'dist' / 'extension.js'}")
    for source in (HERE / "package.json", HERE / "icon.png", REPOSITORY / "LICENSE"):
        shutil.copy(source, stage)
    (stage / ".vscodeignore").touch()
    # The first line is the extension itself.
    bundled = run("npm", "ls", "--omit=dev", "--all", "--parseable").splitlines()[1:]
    notices = [
        f"{Path(package).name}\n\n{licence.read_text(encoding='utf-8')}"
        for package in bundled
        for licence in Path(package).glob("[Ll][Ii][Cc][Ee][Nn]*")
    ]
    (stage / "ThirdPartyNotices.txt").write_text("\n\n".join(notices), encoding="utf-8")


def stage_server(stage: Path, scratch: Path, has_neural: bool) -> None:
    places: list[str | Path] = ["--distpath", scratch / "dist", "--workpath", scratch / "work"]
    recipe: list[str | Path] = [HERE / "server.spec", *(["--", "--neural"] if has_neural else [])]
    run(sys.executable, "-m", "PyInstaller", "--log-level=WARN", *places, *recipe)
    # A .vsix holds no links, and on macOS PyInstaller makes them even to folders.
    shutil.copytree(scratch / "dist" / "server", stage / "server", symlinks=False)


def stage_neural_model(stage: Path) -> None:
    """Where the frozen server's `manifest.PACKAGED` is."""
    folder = stage / "server" / "_internal" / "forewrite_models" / "data" / "neural"
    run(sys.executable, "-m", "forewrite_builder", "neural", "install", "-o", folder)
    for notice in (HERE / "neural-licence").iterdir():
        shutil.copy(notice, folder)


def stage_page(stage: Path, repository_url: str | None) -> None:
    """VS Code shows only pictures from the web, so with no address there is a sketch in words."""
    page = (HERE / "README.md").read_text(encoding="utf-8")
    if repository_url:
        page = page.replace("](../../", f"]({repository_url.rstrip('/')}/")
    else:
        page = re.sub(r"!\[.*\)", SKETCH, page)
    (stage / "README.md").write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--no-server",
        action="store_true",
        help="make a small package for any platform, which runs the forewrite-ls on PATH",
    )
    parser.add_argument(
        "--no-neural", action="store_true", help="leave out the neural model and its runtime"
    )
    parser.add_argument(
        "--files-url",
        metavar="URL",
        help="where the repository's files are on the web, for the picture on the extension's page",
    )
    parser.add_argument("-o", "--output", type=Path, help="the file to write (default: in dist/)")
    options = parser.parse_args()

    target = None if options.no_server else platform_target()
    has_neural = bool(target) and not options.no_neural
    needed = ["PyInstaller", "forewrite_server", *(["onnxruntime"] if has_neural else [])]
    if target and not all(map(importlib.util.find_spec, needed)):
        project = '".[neural]"' if has_neural else "."
        sys.exit(f"Packing the server needs more installed: pip install {project} pyinstaller")
    version = json.loads((HERE / "package.json").read_bytes())["version"]
    light = "light" if target and not has_neural else None
    name = "-".join(filter(None, ["forewrite", version, target, light]))
    output = (options.output or REPOSITORY / "dist" / f"{name}.vsix").resolve()
    output.parent.mkdir(parents=True, exist_ok=True)

    install_node_packages()
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch, "extension")
        stage_client(stage)
        stage_page(stage, options.files_url)
        if target:
            stage_server(stage, Path(scratch, "pyinstaller"), has_neural)
        if has_neural:
            stage_neural_model(stage)
        flags = ["--no-dependencies", "--allow-missing-repository"]
        flags += ["--target", target] if target else []
        run("vsce", "package", *flags, "--out", output, folder=stage)
    if (megabytes := output.stat().st_size / 1e6) > MAX_MEGABYTES:
        sys.exit(f"{output} is {megabytes:.0f} MB, over the limit of {MAX_MEGABYTES} MB.")
    print(output)


if __name__ == "__main__":
    main()
