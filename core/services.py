"""What a graph needs from outside its state. Nothing is opened before its first use."""

import logging
from collections.abc import Callable
from functools import cached_property

from core.reasoning import Reasoner
from core.settings import Settings
from core.storage import open_locks
from core.storage.locks import Locks

# Otherwise Python prints our warnings into the terminal of a program that has not set up logging.
logging.getLogger("jipsabu").addHandler(logging.NullHandler())


class Services:
    def __init__(self, settings: Callable[[], Settings], reasoner: Callable[[Settings], Reasoner]) -> None:
        self._load_settings = settings
        self._make_reasoner = reasoner

    @cached_property
    def settings(self) -> Settings:
        return self._load_settings()

    @cached_property
    def reasoner(self) -> Reasoner:
        return self._make_reasoner(self.settings)

    @cached_property
    def locks(self) -> Locks:
        return open_locks(self.settings)
