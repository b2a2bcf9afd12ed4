"""Mutation fuzzing of the parsers: `python -m bench.fuzz [SECONDS_EACH] [TARGET…]`.

A finding is an exception, a broken invariant, an input that takes over a second, or a fragment whose cost
grows faster than its repeats. Each is printed shrunk.
"""

import random
import re
import sys
import time
import traceback
from collections.abc import Callable
from datetime import date

from bench import SHARED
from checks.sentences import split
from core.privacy import mask, mask_after
from housing.lease.reader import read_lease
from housing.register.reader import read_text
from ingest.laws.citations import find_citations
from korean.mentions import find_mentions
from korean.money import find_money, format_won, parse_won
from korean.spoken_dates import find_dates

_SLOW_SECONDS, _NOTICEABLE_SECONDS = 1.0, 0.05
_MAX_CHARS = 8000
_ODD = [*"0123456789,./-~:()「」%₩ \n", "00", "31", "13", "9999", "9" * 30, "０", "²", "٣", "①", "\u200b"]


def _money(text: str) -> None:
    parse_won(text)
    for amount in find_money(text):
        assert 0 <= amount.start < amount.end <= len(text) and amount.won >= 0
        assert amount.won >= 10**12 or parse_won(format_won(amount.won)) == amount.won


def _dates(text: str) -> None:
    list(find_dates(text, date(2028, 2, 29)))


def _citations(text: str) -> None:
    assert all(0 <= found.start < found.end <= len(text) for found in find_citations(text))


def _checks(text: str) -> None:
    split(text, bare=True)


def _masking(text: str) -> None:
    assert not re.search(r"(?<![\d.a-f])900101-1234567(?!\d)", mask(text))
    mask_after(text, text)


def _mentions(text: str) -> None:
    assert all(0 <= found.start < found.end <= len(text) for found in find_mentions(text, date(2028, 2, 29)))


def _lease(text: str) -> None:
    read_lease(text)


def _register(text: str) -> None:
    for register in read_text(text):
        assert register.read != "complete" or (register.owners and register.whole)


_AMOUNTS = ["2억5천 2.3억 이억오천만원", "금120,000,000원정 1억 6천500만원", "1000에 50, 300/35 ₩5,000"]
_DATES = [
    "내년 2월 말 27.3.15 2027-02-28",
    "다음 주 금요일, 3개월 뒤, 작년 12월 31일부터 2년",
    "90년생 2020년 5월 초",
]
_CITATIONS = [
    "「주택임대차보호법」 제7조 및 같은 법 시행령 제9조의2 제1항",
    "주임법 6조의3, 민법 623조·제624조 별표 1",
]
_IDENTIFIERS = [
    "900101-1234567, 주민번호: 5053345679 | 9 | 0 | 0 뒷자리 2345678 주문번호 4111 1111 1111 1111",
    "국민은행이요\n[민아] [오전 9:43] 12345678901234 계좌 123456-78-901234 abcdef0123456789",
]
_PEOPLE = ["서울 관악구 봉천동 12-3 해님빌라 301호에 사는 김민지고 만 24세, 25평 연 4.5% 010-1234-5678"]
_LEASES = [
    "주택임대차계약서\n임대인 김갑동 임차인 이을순\n소재지 서울 관악구 봉천동 12-3\n"
    "보증금 금 일억원정(₩100,000,000)\n제2조 2025년 3월 1일부터 2027년 2월 28일까지\n"
    "[특약사항]\n1. 임차인은 전입신고를 하지 않는다."
]
TARGETS: dict[str, tuple[Callable[[str], None], Callable[[], list[str]]]] = {
    "money": (_money, lambda: _AMOUNTS),
    "dates": (_dates, lambda: _DATES),
    "citations": (_citations, lambda: _CITATIONS),
    "checks": (
        _checks,
        lambda: [*_AMOUNTS, *_DATES, *_CITATIONS, "20분의 1, 1~3% 석 달 계좌 900101-1234567"],
    ),
    "masking": (_masking, lambda: _IDENTIFIERS),
    "mentions": (_mentions, lambda: [*_AMOUNTS, *_DATES, *_PEOPLE]),
    "lease": (_lease, lambda: _LEASES),
    "register": (_register, lambda: [p.read_text("utf-8") for p in SHARED.glob("specimens/registers/*.txt")]),
}


def mutate(text: str, seeds: list[str], rng: random.Random) -> str:
    for _ in range(rng.randint(1, 8)):
        start = rng.randint(0, len(text))
        end = start + rng.choice((0, 0, 1, 1, 2, 5, 40))
        donor = rng.choice(seeds)
        at = rng.randrange(len(donor))
        repeats = 1500 if rng.random() < 0.005 else 2
        patch = rng.choice(
            ("", rng.choice(_ODD), donor[at : at + rng.randint(1, 30)], text[start:end] * repeats)
        )
        text = (text[:start] + patch + text[end:])[:_MAX_CHARS]
    return text


def fault(parse: Callable[[str], None], text: str) -> str | None:
    start = time.process_time()
    try:
        parse(text)
    except Exception as error:  # noqa: BLE001 - any exception is the finding
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} at {place.name}:{place.lineno}"
    return "slow" if time.process_time() - start > _SLOW_SECONDS else None


def shrink(parse: Callable[[str], None], text: str, found: str) -> str:
    size = len(text) // 2
    while size and found != "slow":
        cuts = (text[:at] + text[at + size :] for at in range(0, len(text), size))
        shorter = next((cut for cut in cuts if fault(parse, cut) == found), None)
        text, size = (text, size // 2) if shorter is None else (shorter, size)
    return text


def grows_too_fast(parse: Callable[[str], None], fragment: str) -> bool:
    """Four times the text costs a linear parser four times as much, and a quadratic one sixteen."""

    def cost(chars: int) -> float:
        start = time.process_time()
        fault(parse, "전세 1234567 " + fragment * (chars // len(fragment)))
        return time.process_time() - start

    return all(
        (long := cost(_MAX_CHARS)) > _NOTICEABLE_SECONDS and long > 9 * cost(_MAX_CHARS // 4)
        for _ in range(2)
    )


def fuzz(name: str, seconds: float) -> None:
    parse, seeds = TARGETS[name][0], TARGETS[name][1]()
    fault(parse, seeds[0])  # Loading is not counted.
    rng, findings, count, deadline = random.Random(name), dict[str, str](), 0, time.process_time() + seconds
    while time.process_time() < deadline:
        text, count = mutate(rng.choice(seeds), seeds, rng), count + 1
        if (found := fault(parse, text)) and found not in findings:
            findings[found] = shrink(parse, text, found)
        if count % 200 == 0 and text:
            at = rng.randrange(len(text))
            if grows_too_fast(parse, fragment := text[at : at + rng.choice((1, 1, 2, 3, 8))]):
                findings[f"faster than linear on {fragment!r}"] = fragment
    print(f"{name}: {count:,} inputs in {seconds:.0f} s, {len(findings)} findings")
    for found, text in findings.items():
        print(f"  {found}: {text[:200]!r} ({len(text)} characters)")


def main() -> None:
    for name in sys.argv[2:] or TARGETS:
        fuzz(name, float(sys.argv[1]) if len(sys.argv) > 1 else 120)


if __name__ == "__main__":
    main()
