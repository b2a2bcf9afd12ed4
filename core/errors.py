"""Expected failures. Each message names the cause and the fix, and is safe to show."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


def field_problems(error: "ValidationError") -> str:
    """Each bad field and what is wrong with it. Pydantic's own message would echo the input."""
    return "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())


class JipsabuError(Exception):
    """Base of every failure that a front door shows as a message instead of a traceback."""


class InputError(JipsabuError, ValueError):
    """The caller's input is empty, malformed or past a limit."""


class AccessDeniedError(JipsabuError, PermissionError):
    """The thread or file belongs to another user."""


class SetupError(JipsabuError):
    """A setting, key or system program is missing or wrong."""


class StorageError(JipsabuError):
    """Stored data cannot be opened or written."""


class ServiceError(JipsabuError):
    """An outside service failed. This never means that the thing sought does not exist."""


class ModelError(JipsabuError):
    """A model call timed out, was refused or gave an unusable reply."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting
        """True when the next call of this turn would fail in the same way."""
