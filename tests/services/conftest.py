import logging

import pytest

from core.logs import JsonLines
from services import http
from tests.services.stand_in import StandIn


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setattr(http, "_PAUSE_SECONDS", 0.001)
    server = StandIn()
    yield server
    server.close()


@pytest.fixture
def logged(caplog, monkeypatch):
    """Gives everything that any logger has written, with its extra fields."""
    monkeypatch.setattr(logging.getLogger("jipsabu"), "propagate", True)
    caplog.set_level(logging.INFO)
    return lambda: "\n".join(map(JsonLines().format, caplog.records))
