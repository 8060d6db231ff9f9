"""Where the package keeps its models, weights and word lists."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
ENGLISH = "en"
LANGUAGES = (ENGLISH, "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr")


def shipped_model(language: str) -> Path:
    return DATA / f"{'english' if language == ENGLISH else language}.db"
