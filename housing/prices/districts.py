"""시군구 codes. The API answers a retired code with success and no rows, so retired ones are known here."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from korean.places import find_region

_MERGED_PROVINCE = re.compile(r"전남광주(?:통합특별시)?\s*(\S*)")


class District(NamedTuple):
    code: str
    label: str
    successors: tuple[str, ...]
    """Empty while the code is in use."""


@cache
def by_code() -> dict[str, District]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return {code: District(code, label, tuple(rest)) for code, label, *rest in (x.split("\t") for x in lines)}


def plain_address(text: str) -> str:
    """Writes 전남광주통합특별시 as 광주 or 전남, which is how the table labels its parts."""
    return _MERGED_PROVINCE.sub(lambda m: f"{'광주' if m[1].endswith('구') else '전남'} {m[1]}", text)


def named(text: str) -> list[District]:
    """The district that a text names, or all those of a city or a province."""
    region = find_region(plain_address(text))
    if region is None:
        return []
    label = " ".join(filter(None, (region.province, region.city, region.district)))
    same = [district for district in by_code().values() if district.label == label]
    return same or [d for d in by_code().values() if d.label.startswith(f"{label} ") and not d.successors]


def in_use(districts: list[District]) -> list[str]:
    """The codes under which the API now files these districts' deals."""
    return list(dict.fromkeys(code for d in districts for code in d.successors or [d.code]))


def with_predecessors(codes: list[str]) -> list[str]:
    return [*codes, *(d.code for d in by_code().values() if set(d.successors) & set(codes))]
