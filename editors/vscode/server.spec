# PyInstaller's recipe for the server in a platform package. build.py runs it.

import re
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HAS_NEURAL = "--neural" in sys.argv
RUNTIME = ["onnxruntime", "tokenizers"]
# These import some of their modules by name, which PyInstaller cannot follow.
LAZY = ["forewrite_models", "forewrite_server", "attr", "attrs", "cattrs"]
# Optional imports of our dependencies, which would be packed if they happen to be installed.
UNUSED = """
    IPython PIL _pytest dask distributed huggingface_hub hypothesis matplotlib msgpack mypy onnx
    onnxruntime_genai pandas pyarrow pytest readline rich scipy setuptools tkinter torch
    transformers websockets yaml
""".split()

python_licence = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))

analysis = Analysis(
    [find_spec("forewrite_server.__main__").origin],
    hiddenimports=[module for package in LAZY for module in collect_submodules(package)],
    optimize=2,  # docstrings take memory
    excludes=UNUSED if HAS_NEURAL else UNUSED + RUNTIME,
    datas=[
        *collect_data_files("forewrite_models"),
        # The version, and every dependency's licence.
        *copy_metadata("forewrite", recursive=True),
        *[entry for package in RUNTIME if HAS_NEURAL for entry in copy_metadata(package)],
        *(collect_data_files("onnxruntime", includes=["LICENSE", "*Notices*"]) if HAS_NEURAL else []),
        *[(str(licence), "python-licence") for licence in python_licence.glob("LICENSE*")],
    ],
)
# A .vsix holds no links, so these would become second copies. numpy finds the first by itself.
datas = [entry for entry in analysis.datas if not entry[1].startswith("numpy.libs")]
# ONNX Runtime's module is whole by itself. This is a second copy of it, for programs in C.
C_LIBRARY = re.compile(r"(lib)?onnxruntime\.")
binaries = [entry for entry in analysis.binaries if not C_LIBRARY.match(Path(entry[0]).name)]
datas = [entry for entry in datas if not C_LIBRARY.match(Path(entry[0]).name)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="forewrite-ls")
COLLECT(program, binaries, datas, name="server")
