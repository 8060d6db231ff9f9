"""Drives the predictor with text in which `¦` marks the cursor."""

from forewrite_models.documents.document import Document
from forewrite_models.ngrams.reader import SHIPPED_MODEL, Model
from forewrite_models.prediction.predictor import Options, Predictor
from forewrite_models.prose import syntax_for_language


class Writer:
    def __init__(self, *models, **options):
        self.predictor = Predictor([Model(path) for path in models], Options(**options))
        self.document = None

    @classmethod
    def with_shipped_models(cls, **options):
        """As with no settings."""
        writer = cls(**options)
        writer.predictor.set_models([Model(SHIPPED_MODEL)], other_languages=True)
        return writer

    def open(self, marked, language="plaintext", shared=True):
        before, _, after = marked.partition("¦")
        self.document = Document(before + after, syntax_for_language(language))
        self.cursor = before.count("\n"), len(before.rpartition("\n")[2])
        self.predictor.open(self.document, shared)
        return self

    def only(self, marked, language="plaintext"):
        if self.document:
            self.predictor.close(self.document)
        return self.open(marked, language)

    def type(self, text):
        self.document.replace(self.cursor, self.cursor, text)
        self.cursor = self.cursor[0], self.cursor[1] + len(text)
        return self

    def menu(self):
        return [item.text for item in self.predictor.suggest(self.document, *self.cursor).items]

    def lines(self):
        """The cursor's line with each item taken."""
        menu = self.predictor.suggest(self.document, *self.cursor)
        line = self.document.lines[self.cursor[0]]
        return [line[: menu.start] + item.text + line[self.cursor[1] :] for item in menu.items]

    def accepted(self):
        return self.lines()[0]

    def ghost(self, may_replace=False):
        ghost = self.predictor.ghost(self.document, *self.cursor, may_replace)
        return ghost and ghost.text
