"""Who owns the house now, by replaying 갑구's transfers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from housing.register.fields import find_amount, find_date, name_at, squeeze
from housing.register.model import Line, Owner, Row, Transfer

Shares = dict[str, Fraction]
_SHARE = r"(\d[\d,]*(?:\.\d+)?)\s*분\s*의\s*(\d[\d,]*(?:\.\d+)?)"
_RENAMED = re.compile(r"(\S+?)\s*의\s*(?:성명|명칭|상호)(?:\s*\(\s*명칭\s*\))?")


@dataclass
class Title:
    shares: Shares = field(default_factory=dict)
    everyone: list[str] = field(default_factory=list)
    last: Transfer | None = None
    sure: bool = True


def as_owners(shares: Shares) -> list[Owner]:
    return [Owner(name=name, share=f"{s.numerator}/{s.denominator}") for name, s in shares.items()]


def replay(rows: Sequence[Row]) -> Title:
    title = Title()
    for row in rows:
        purpose = squeeze(row.purpose.text)
        if re.search("표시(변경|경정)", purpose):
            _rename(title, row)
            continue
        gained = _gained(row.details.kept) or _gained(row.details.text)
        if "경정" in purpose:
            title.sure = False
            title.shares = gained if sum(gained.values()) == 1 else title.shares
            continue
        if sum(gained.values()) == 1:
            title.shares, title.sure = {}, True
        else:
            title.sure &= _take(title.shares, purpose, sum(gained.values(), Fraction()))
        for name, share in gained.items():
            title.shares[name] = title.shares.get(name, Fraction()) + share
        title.shares = {name: share for name, share in title.shares.items() if share > 0}
        title.everyone += [name for name in gained if name not in title.everyone]
        price = find_amount(row.details.text, "거래가액")
        title.last = Transfer(
            rank=row.rank, date=find_date(row.receipt.text), price=price, first="보존" in purpose
        )
    # Where a name's line is lost, the address under it would be taken for the name.
    title.sure &= not any(re.search(r"(?:[시도].+[시군구]|^제)$", name) for name in title.shares)
    title.sure &= sum(title.shares.values()) == 1
    return title


def _fraction(whole: str, part: str) -> Fraction:
    total = Fraction(whole.replace(",", ""))
    return Fraction(part.replace(",", "")) / total if total else Fraction()


def _gained(details: str) -> Shares:
    gained: Shares = {}
    for found in re.finditer(rf"지\s*분\s*{_SHARE}", details):
        if name := name_at(details[found.end() :]):
            gained[name] = gained.get(name, Fraction()) + _fraction(found[1], found[2])
    sole = list(re.finditer(r"소\s*유\s*자|수\s*탁\s*자", details))
    if not gained and sole and (name := name_at(details[sole[-1].end() :])):
        gained[name] = Fraction(1)
    return gained


def _take(shares: Shares, purpose: str, total: Fraction) -> bool:
    """Take a transferred share from those whom 등기목적 names. False when it does not add up."""
    givers = [
        name
        for name in shares
        if re.search(rf"(?<![가-힣]){re.escape(name)}|[번및]{re.escape(name)}", purpose)
    ]
    if "제외" in purpose:
        givers = [name for name in shares if name not in givers]
    elif not givers and len(shares) == 1:
        givers = list(shares)
    if len(givers) == 1 and 0 < total <= shares[givers[0]]:
        shares[givers[0]] -= total
        return True
    if givers and sum(shares[name] for name in givers) == total:
        shares.update(dict.fromkeys(givers, Fraction()))
        return True
    return False


def _rename(title: Title, row: Row) -> None:
    found = _RENAMED.search(row.details.text)
    if found is None:
        title.sure &= not re.search("개명|상호변경|명칭변경", squeeze(row.cause.text + row.details.text))
        return
    new = name_at(row.details.text[found.end() :])
    if new and found[1] in title.shares:
        title.shares = {new if name == found[1] else name: share for name, share in title.shares.items()}
    else:
        title.sure = False


def from_summary(lines: Sequence[Line]) -> Shares:
    """The summary page's 소유지분현황, or nothing when its shares do not make a whole."""
    text = "\n".join(
        " ".join(squeeze(cell.text) for cell in line.cells) if line.cells[1:] else line.text for line in lines
    )
    shares: Shares = {}
    pattern = (
        r"^([^\n(]{0,40}(?:\([주유사재]\)[^\n(]{0,40})?)\s*\(\s*(?:소유자|공유자|수탁자)\s*\)"
        rf"[\s\S]{{0,40}}?(?:단독소유|(?<![\d-]){_SHARE})"
    )
    for name, whole, part in re.findall(pattern, text, re.MULTILINE):
        share = _fraction(whole, part) if whole else Fraction(1)
        shares[squeeze(name)] = shares.get(squeeze(name), Fraction()) + share
    return shares if sum(shares.values()) == 1 and all(shares) else {}
