# PyInstaller's recipe for the server in a platform package. build.py runs it.

import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# These import some of their modules by name, which PyInstaller cannot follow.
LAZY = ["forewrite_models", "forewrite_server", "attr", "attrs", "cattrs"]
# Optional imports of our dependencies, which would be packed if they happen to be installed.
UNUSED = """
    IPython PIL _pytest dask distributed huggingface_hub hypothesis matplotlib msgpack mypy onnx
    onnxruntime onnxruntime_genai pandas pytest readline rich scipy setuptools tkinter tokenizers
    torch transformers websockets yaml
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
# A .vsix holds no links, so these would become second copies. numpy finds the first by itself.
datas = [entry for entry in analysis.datas if not entry[1].startswith("numpy.libs")]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="forewrite-ls")
COLLECT(program, analysis.binaries, datas, name="server")
