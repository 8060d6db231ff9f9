"""Keeps a workspace's index as the server does, but with no threads or processes."""

from forewrite_models.workspace.index import Index
from forewrite_models.workspace.survey import take_survey, update_survey


def nothing(*_):
    pass


def write(root, files):
    for name, contents in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


def ngrams(model):
    """Every n-gram's count, found as the predictor finds them."""
    words = model.words()
    counts = dict(zip(words, model.unigrams.count.tolist(), strict=True))
    del counts["<s>"]  # a text's first and last have no sentence between them
    waiting = [((), 0)]
    for context, parent_id in waiting:
        for first, word in enumerate(words):
            if found := model.continuations(len(context) + 1, parent_id, first):
                for last, count in zip(found.word.tolist(), found.count.tolist(), strict=True):
                    counts[" ".join([word, *context, words[last]])] = count
                if found.id and len(context) + 2 < model.order:
                    waiting.append(((word, *context), found.id))
    return counts


class Workspace:
    def __init__(self, root):
        self.index = Index()
        self.survey = take_survey((root,), (), nothing)
        self._count()

    def update(self, changed=None):
        """With no changed paths, it looks for them. Returns the plan, if there was work."""
        self.survey = update_survey(self.survey, changed or (), changed is None, nothing)
        return self._count()

    def run(self, plan):
        self.index.apply(plan, plan.job(nothing))

    def words(self):
        return set(filter(str.isalpha, self.index.model.words())) if self.index.model else set()

    def _count(self):
        wanted, self.notes = self.survey.chosen()
        if plan := self.index.plan(wanted, frozenset()):
            self.run(plan)
        return plan
