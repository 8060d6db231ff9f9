"""Where the package keeps its models, weights and word lists."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
