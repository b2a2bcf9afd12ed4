"""Finds the place that a sentence or an address names."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from core.wordlists import beside

_AFTER = re.compile(
    r"[^가-힣]|$|[에은는의요임고랑쪽역면]|이(?![가를]|\s*키)|인데"
    r"|입니|예요|라[서고면]|살|사는|거주|집|신도시|시내|지역|소재"
    r"|아파트|빌라|원룸|투룸|오피|전세|월세|다가구|보증금|기준"
    r"|주택|구요|가 아니|로[는요 ]|으로|동(?![가-힣])|동[에이인]"
)
_TOWN = re.compile(r"\s*([가-힣]{1,4}?)\d?(동|읍|면(?= [가-힣]+리))(?=$|[^가-힣]|[이에인요입])")


@dataclass(frozen=True)
class Region:
    province: str
    """The short name: 서울, 경기, 충북."""
    city: str = ""
    """A 시 or 군, with its suffix."""
    district: str = ""
    town: str = ""

    @property
    def label(self) -> str:
        return " ".join(part for part in (self.province, self.city, self.district, self.town) if part)

    @property
    def capital_area(self) -> bool:
        return self.province in _gazetteer().capital_area

    @property
    def metropolitan(self) -> bool:
        return self.province in _gazetteer().metropolitan

    @property
    def county(self) -> bool:
        return self.city.endswith("군")

    def within(self, label: str) -> bool:
        """Whether this lies in the place of that label, such as `경기 용인시`."""
        return f"{self.label} ".startswith(f"{label} ")

    def contains(self, label: str) -> bool:
        return label.startswith(f"{self.label} ")


class Located(NamedTuple):
    start: int
    end: int
    region: Region


class _Gazetteer(NamedTuple):
    names: dict[str, list[Region]]
    pattern: re.Pattern[str]
    common_words: frozenset[str]
    capital_area: list[str]
    metropolitan: list[str]


@cache
def _gazetteer() -> _Gazetteer:
    data = beside(__file__)
    names: dict[str, list[Region]] = {}

    def add(region: Region, *spellings: str) -> None:
        for spelling in spellings:
            if len(spelling) > 1:
                names.setdefault(spelling, []).append(region)

    for province, parts in data["provinces"].items():
        for entry in parts.get("cities", "").split():
            city, _, districts = entry.partition(":")
            add(Region(province, f"{city}시"), city, f"{city}시")
            for district in filter(None, districts.split(",")):
                add(Region(province, f"{city}시", f"{district}구"), district, f"{district}구")
        for county in parts.get("counties", "").split():
            add(Region(province, f"{county}군"), county, f"{county}군")
        for district in parts.get("districts", "").split():
            add(Region(province, "", f"{district}구"), district, f"{district}구")
    for province, parts in data["provinces"].items():
        # 서울시 is the whole of 서울, but 제주시 is one of two cities in 제주.
        if province in parts.get("cities", "").split():
            del names[province]
        else:
            add(Region(province), f"{province}시")
        add(Region(province), province, *parts["aliases"])
    for name, path in data["places"].items():
        add(Region(*path.split("/")), name)
    names["광주"].reverse()  # Said alone, it is the metropolitan city; 광주시 is the one in 경기.
    pattern = re.compile("|".join(sorted(names, key=len, reverse=True)))
    common = frozenset(data["common_words"].split())
    return _Gazetteer(names, pattern, common, data["capital_area"], data["metropolitan"])


def find_regions(text: str) -> list[Located]:
    """Each place named, in order. `경기 수원 영통구` is one place."""
    book = _gazetteer()
    found: list[Located] = []
    for match in book.pattern.finditer(text):
        name, (start, end) = match[0], match.span()
        if found and start < found[-1].end:
            continue
        last = found[-1] if found and not text[found[-1].end : start].strip() else None
        follower = book.pattern.match(text, end + (text[end : end + 1] == " "))
        if not (_AFTER.match(text, end) or follower):
            continue
        options = book.names[name]
        if last and (inner := [r for r in options if last.region.contains(r.label)]):
            found[-1] = Located(last.start, end, inner[0])
            continue
        if (last and not last.region.town and last.region.district) or re.match(
            "[가-힣]", text[start - 1 : start]
        ):
            continue
        if follower:
            inside = book.names[follower[0]]
            if outer := [r for r in options if any(r.contains(other.label) for other in inside)]:
                found.append(Located(start, end, outer[0]))
                continue
        # 중구 and 서구 exist in many cities; 강서구 alone is taken as Seoul's.
        unclear = len(options) > 1 and name not in ("광주", "광주시", "강서", "강서구")
        if (name not in book.common_words and not unclear) or (name == "경기" and text.strip(" .요") == name):
            found.append(Located(start, end, options[0]))
    return [_with_town(text, place) for place in found]


def find_region(text: str) -> Region | None:
    """The first place named, or None."""
    found = find_regions(text)
    return found[0].region if found else None


def _with_town(text: str, place: Located) -> Located:
    town = _TOWN.match(text, place.end)
    if not town or place.region.town or town[1] in ("공", "자", "변", "이", "부"):
        return place
    return Located(place.start, town.end(), replace(place.region, town=town[1] + town[2]))
