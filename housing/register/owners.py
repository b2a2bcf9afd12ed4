"""Who owns the house now, by replaying 갑구's transfers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from housing.register.acts import Act, completion
from housing.register.fields import DATE, SHARE, find_amount, find_date, name_at, squeeze
from housing.register.model import Line, Owner, Row, Transfer

Shares = dict[str, Fraction]
_RENAMED = r"\s*의\s*(?:성\s*명|명\s*칭|상\s*호)(?:\s*\(\s*명\s*칭\s*\))?"


@dataclass
class Title:
    shares: Shares = field(default_factory=dict)
    everyone: list[str] = field(default_factory=list)
    last: Transfer | None = None
    sure: bool = True


def as_owners(shares: Shares) -> list[Owner]:
    return [Owner(name=name, share=f"{s.numerator}/{s.denominator}") for name, s in shares.items()]


def replay(entries: Sequence[tuple[Row, Act]], *, current_only: bool) -> Title:
    title = Title()
    # Such an edition leaves out those who have sold, so there is nobody to take a share from.
    listed = sum(sum(_acquired(row).values()) for row, act in entries if act.does == "transfer")
    only_holders = current_only and listed == 1
    for row, act in _in_order(entries):
        purpose, gained = completion(row) or squeeze(row.purpose.text), _acquired(row)
        if act.does == "rename":
            _rename(title, row)
            continue
        if act.does == "correct":
            # Most correct a price or an address. One that names holders may have moved a share.
            title.sure &= not gained and not re.search("[소공합]유자|지분|분의", squeeze(row.details.text))
            title.shares = gained if sum(gained.values()) == 1 else title.shares
            continue
        if sum(gained.values()) == 1:
            title.shares, title.sure = {}, True
        elif not only_holders:
            taken = _take(title.shares, purpose, sum(gained.values(), Fraction()))
            title.sure &= taken and purpose not in ("소유권이전", "공유자전원지분전부이전")
        for name, share in gained.items():
            title.shares[name] = title.shares.get(name, Fraction()) + share
        title.shares = {name: share for name, share in title.shares.items() if share > 0}
        title.everyone += [name for name in gained if name not in title.everyone]
        price = find_amount(row.details.text, "거래가액")
        days = [find_date(found[0]) for found in re.finditer(DATE, squeeze(row.receipt.text))]
        title.last = Transfer(
            rank=row.rank, date=days[-1] if days else None, price=price, first="보존" in purpose
        )
    # Where a name's line is lost, the address under it would be taken for the name.
    title.sure &= not any(
        re.search(r"(?:(?:특별시|광역시|[남북기원]도).+[시군구]|^제)$", name) for name in title.shares
    )
    title.sure &= sum(title.shares.values()) == 1
    return title


def _in_order(entries: Sequence[tuple[Row, Act]]) -> list[tuple[Row, Act]]:
    """A 부기 is printed under its entry, above transfers that may be older."""
    latest, days = date.min, []
    for row, act in entries:
        day = max(latest, find_date(row.receipt.text) or latest)
        latest = day if act.does == "transfer" else latest
        days.append(day)
    return [entries[index] for index in sorted(range(len(entries)), key=days.__getitem__)]


def _fraction(whole: str, part: str) -> Fraction:
    total = Fraction(whole.replace(",", ""))
    return Fraction(part.replace(",", "")) / total if total else Fraction()


def _acquired(row: Row) -> Shares:
    """Under a 가등기 only the 본등기 counts, which begins where an owner is first named."""
    text = row.details.text
    return _gained("".join(re.split("(?=[소공]유자|수탁자)", text)[1:]) if completion(row) else text)


def _gained(details: str) -> Shares:
    gained: Shares = {}
    for found in re.finditer(rf"지\s*분\s*{SHARE}", details):
        if name := name_at(details[found.end() :]):
            gained[name] = gained.get(name, Fraction()) + _fraction(found[1], found[2])
    sole = re.search(r"소\s*유\s*자|수\s*탁\s*자", details)
    if not gained and sole and (name := name_at(details[sole.end() :])):
        gained[name] = Fraction(1)
    return gained


def _take(shares: Shares, purpose: str, total: Fraction) -> bool:
    """Take a transferred share from those whom 등기목적 names. False when it does not add up."""
    givers = [
        name
        for name in shares
        if re.search(
            rf"(?:(?<![가-힣])|[번및과와]|전부){re.escape(name)}(?:의?지분|[,및과와을를]|$)", purpose
        )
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
    # A long name wraps, so one that is known is looked for across lines.
    known = "|".join(r"\s*".join(map(re.escape, name)) for name in title.shares)
    found = re.search(rf"({known or '$^'}){_RENAMED}", row.details.text) or re.search(
        rf"(\S+?){_RENAMED}", row.details.text
    )
    if found is None:
        title.sure &= not re.search("개명|상호변경|명칭변경", squeeze(row.cause.text + row.details.text))
        return
    old, after = squeeze(found[1]), row.details.text[found.end() :]
    # With no 등록번호 after it, a company's name runs on to the end of the cell or to its next particular.
    wrapped = re.fullmatch(r"\s*(\S+\n\S+)\s*", after)
    new = squeeze(wrapped[1]) if wrapped and not re.search(r"\d", wrapped[1]) else name_at(after)
    if new and old in title.shares:
        title.shares = {new if name == old else name: share for name, share in title.shares.items()}
    elif new not in title.shares:
        title.sure = False


def from_summary(lines: Sequence[Line]) -> Shares:
    """The summary page's 소유지분현황, or nothing when its shares do not make a whole."""
    text = "\n".join(
        " ".join(squeeze(cell.text) for cell in line.cells) if line.cells[1:] else line.text for line in lines
    )
    shares: Shares = {}
    pattern = (
        r"^([^\n(]{0,40}(?:\([주유사재]\)[^\n(]{0,40})?)\s*\(\s*(?:소유자|공유자|수탁자)\s*\)"
        rf"[\s\S]{{0,40}}?(?:단독소유|(?<![\d-]){SHARE})"
    )
    for name, whole, part in re.findall(pattern, text, re.MULTILINE):
        share = _fraction(whole, part) if whole else Fraction(1)
        shares[squeeze(name)] = shares.get(squeeze(name), Fraction()) + share
    return shares if sum(shares.values()) == 1 and all(shares) else {}
