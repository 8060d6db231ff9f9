# PyInstaller's recipe for the server in a platform package. build.py runs it.

import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# These import some of their modules by name, which PyInstaller cannot follow.
LAZY = ["forewrite_models", "forewrite_server", "attr", "attrs", "cattrs", "pygments.lexers"]
# Optional imports of our dependencies, which would be packed if they happen to be installed.
UNUSED = """
    IPython PIL _pytest dask distributed huggingface_hub hypothesis matplotlib mypy onnx onnxruntime
    onnxruntime_genai pandas pyarrow pytest rich scipy setuptools tkinter tokenizers torch
    transformers websockets
""".split()

python_licence = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))

analysis = Analysis(
    [find_spec("forewrite_server.__main__").origin],
    hiddenimports=[module for package in LAZY for module in collect_submodules(package)],
    excludes=UNUSED,
    datas=[
        *collect_data_files("forewrite_models"),
        # The version, and every dependency's licence.
        *copy_metadata("forewrite", recursive=True),
        *[(str(licence), "python-licence") for licence in python_licence.glob("LICENSE*")],
    ],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="forewrite-ls")
COLLECT(program, analysis.binaries, analysis.datas, name="server")
