"""Finds in a free text the 동, the lot and the building, among those that the deals know."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from housing.prices import deals
from korean.places import find_region

_PARTICLE = re.compile(r"(?:에서|인데요?|이요|이에요|예요|입니다|[은는]요|[은는이가의을를도요에])$")
_GENERIC = re.compile(r"아파트|오피스텔|(?<=\d)(?:단지|차)|제(?=\d)|[\W_]")
_UNIT = "㎡|m2|제곱|(?:평|타입|형|억|만|층|년|개월)(?![가-힣])"
_LOT = rf"\s+((?:산 ?)?\d{{1,4}}(?:-\d{{1,4}})?)(?:번지)?(?=$|[\s,외])(?!\s*(?:{_UNIT}))"
_TOWN = re.compile(r"(?<![가-힣])([가-힣]{2,5}?)\d?(동|읍)(?=$|[^가-힣]|[은에의인이요])")
_NO_TOWN = re.compile("^(?:갱신|계약|가격|시세|집값|주소|금리|부부|경제|소득)")
_LONGEST_NAME = 5


@lru_cache(maxsize=20_000)
def key(name: str) -> str:
    """`황골마을 주공 1단지` and `황골마을주공1` are one name."""
    return _GENERIC.sub("", unicodedata.normalize("NFKC", name).lower())


def town_named(text: str) -> str:
    """A 동 or 읍 as the text writes it, whether or not any deal is there. 역삼1동 is 역삼동."""
    region = find_region(text)
    written = [found[1] + found[2] for found in _TOWN.finditer(text)]
    return (region.town if region else "") or next((t for t in written if not _NO_TOWN.search(t)), "")


def towns(text: str, known: Iterable[str]) -> set[str]:
    """The known towns that the text names. An 읍 or 면 stands for all its 리, and 성수동 for 성수동1가."""
    words = {form for word in re.findall(r"\w+", text) for form in (word, _PARTICLE.sub("", word))}
    known = set(known)
    if whole := {town for town in known if words.issuperset(town.split())}:
        return whole
    names = words | {town_named(text)}
    return {town for town in known if re.sub(r"\d가$", "", town.partition(" ")[0]) in names}


def lot(text: str) -> str:
    """The 지번 after a 동 or 리. The number after a road's name is not one."""
    found = re.search(rf"[가-힣](?:동|리|\d가){_LOT}", text)
    return deals.lot(found[1]) if found else ""


def buildings(text: str, known: Iterable[str]) -> tuple[set[str], bool]:
    """The known names that the text gives, and whether it gives them whole. Else they contain its words."""
    keys = {name: key(name) for name in known}
    phrases = sorted(set(_phrases(text)), key=lambda phrase: (-len(phrase), phrase))
    for phrase in phrases:
        if not phrase[0].isdigit() and (whole := {name for name in keys if keys[name] == phrase}):
            return whole, True
        if len(phrase) > 2 and not phrase[0].isdigit():
            inside = re.compile(re.escape(phrase) + (r"(?!\d)" if phrase[-1].isdigit() else ""))
            if partial := {name for name in keys if inside.search(keys[name])}:
                return partial, False
    return set(), False


def _phrases(text: str) -> Iterator[str]:
    words = re.findall(r"\w+", text)[:60]
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            # 현대 3차 is not the building called 현대.
            if not re.match(r"제?\d+(?:차|단지)", "".join(words[end : end + 1])):
                phrase = "".join(words[start:end])
                yield from (k for k in (key(phrase), key(_PARTICLE.sub("", phrase))) if len(k) > 1)
