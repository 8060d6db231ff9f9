"""Keeps the predictor in step with the personal store, whoever changes it."""

from collections.abc import Callable

from forewrite_models.errors import ForewriteError, ModelError
from forewrite_models.file_stamp import Stamp, stamp
from forewrite_models.personal.snapshot import NAME, Personal, follow_personal
from forewrite_models.personal.store_file import StoreBusy, store_path
from forewrite_models.prediction.predictor import Predictor
from forewrite_models.prediction.word_rules import WordRules
from forewrite_server.lsp.status import Status

# Long enough for most commits; past that, later keys try again without waiting.
WAIT_SECONDS = 0.01


class PersonalWords:
    def __init__(self, predictor: Predictor, status: Status, recount: Callable[[], None]) -> None:
        """`recount` has the store's model made again."""
        self._predictor = predictor
        self._status = status
        self._recount = recount
        self._path = store_path()
        self._stamp: Stamp | None = None
        self._was_busy = False
        self._personal = Personal()

    @property
    def rules(self) -> WordRules:
        return self._personal.rules

    def refresh(self, wait_seconds: float = WAIT_SECONDS) -> None:
        """Cheap enough to call before every request."""
        if (current := stamp(self._path)) == self._stamp:
            return
        try:
            wait = 0 if self._was_busy else wait_seconds
            self._use(follow_personal(self._path, self._personal, wait))
            self._status.set_problems(NAME, [])
        except StoreBusy:
            self._was_busy = True
            return
        except ForewriteError as error:
            self._use(Personal())
            self._status.set_problems(NAME, [str(error)])
        self._stamp, self._was_busy = current, False

    def give_up(self, error: ModelError) -> bool:
        """Stops using the learned model if it failed a read, until it has been made again."""
        if not (self._personal.model and error.path == self._personal.model.path):
            return False
        self._use(Personal(self.rules, needs_recount=True))
        return True

    def _use(self, personal: Personal) -> None:
        previous, self._personal = self._personal, personal
        if personal.rules != previous.rules:
            self._predictor.set_word_rules(personal.rules)
        if personal.model is not previous.model:
            self._predictor.set_learned(NAME, personal.model)
            for model in {previous.model, previous.settled} - {personal.settled}:
                if model:
                    model.close()
        if personal.needs_recount and not previous.needs_recount:
            self._recount()
