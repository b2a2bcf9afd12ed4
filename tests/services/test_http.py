import gzip
import itertools

import pytest

from core.errors import ServiceError
from services import http


def test_a_passing_failure_is_retried_a_bounded_number_of_times(service):
    statuses = iter([503, 429, 200, 500, 500, 500])
    service.reply = lambda request: (next(statuses), "본문")
    assert http.get("시험", service.url, seconds=20).text == "본문"
    assert http.get("시험", service.url, seconds=20).status_code == 500
    assert len(service.requests) == 6


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX-Slow: "])
def test_a_dripping_body_or_header_ends_at_the_time_limit(service, start):
    def drip(request):
        yield start
        while not service.closing.wait(0.02):
            yield b"x"

    service.reply = drip
    with pytest.raises(ServiceError, match="시간 초과"):
        http.get("시험", service.url, seconds=0.2)


@pytest.mark.parametrize(
    "raw",
    [
        itertools.chain([b"HTTP/1.0 200 OK\r\n\r\n"], itertools.repeat(b"x" * 65536)),
        [b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzip.compress(b"x" * 2_000_000)],
    ],
    ids=["endless", "compressed"],
)
def test_a_huge_body_is_refused(service, monkeypatch, raw):
    monkeypatch.setattr(http, "MAX_BYTES", 1_000_000)
    service.reply = lambda request: raw
    with pytest.raises(ServiceError, match="너무 큽니다"):
        http.get("시험", service.url, seconds=20)


def test_a_key_follows_no_redirect(service):
    service.reply = lambda request: [b"HTTP/1.0 302 Found\r\nLocation: /elsewhere\r\n\r\n"]
    assert http.get("시험", service.url, seconds=20, headers={"X-Key": "k"}).status_code == 302
    assert len(service.requests) == 1


@pytest.mark.parametrize("key", ["SECRET\nKEY", "SECRET키"])
def test_a_malformed_key_is_not_quoted(service, logged, key):
    with pytest.raises(ServiceError, match="형식") as raised:
        http.get("시험", service.url, seconds=20, headers={"X-Key": key})
    assert "SECRET" not in str(raised.value) + logged()
