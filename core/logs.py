"""Structured logs: one JSON object a line, with no question, answer, user id or key."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler

from core.privacy import mask
from core.settings import Settings

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "event": record.getMessage(),
            **{key: value for key, value in vars(record).items() if key not in _STANDARD},
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's message can quote the user, so only its type and place are kept.
            entry["error"] = record.exc_info[0].__name__
            entry["where"] = [
                f"{f.filename}:{f.lineno}" for f in traceback.extract_tb(record.exc_info[2])[-4:]
            ]
        return mask(json.dumps(entry, ensure_ascii=False, default=str))


def configure(settings: Settings, *, to_terminal: bool = False) -> None:
    """Log to `<home>/logs/jipsabu.log`, or for a server to standard error."""
    handler: logging.Handler = logging.StreamHandler(sys.stderr)
    if not to_terminal:
        path = settings.folder("logs") / "jipsabu.log"
        handler = RotatingFileHandler(path, maxBytes=5_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(JsonLines())
    handler.setLevel(settings.log_level)
    logger = logging.getLogger("jipsabu")
    for old in logger.handlers:
        old.close()
    logger.handlers = [handler]
    logger.setLevel(settings.log_level)
    logger.propagate = False
