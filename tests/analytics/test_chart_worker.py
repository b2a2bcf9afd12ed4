import pytest

from analytics import charts
from core.errors import ServiceError

SPEC = {"data": {"values": [{"a": 1}]}, "mark": "bar", "encoding": {"x": {"field": "a"}}}


def test_a_renderer_that_dies_is_explained_and_replaced(monkeypatch):
    charts._renderer._stop()
    with monkeypatch.context() as patched, pytest.raises(ServiceError, match="표로 확인"):
        patched.setattr(charts, "_SECONDS", 0)
        charts.to_svg(SPEC)
    assert "<svg" in charts.to_svg(SPEC)
