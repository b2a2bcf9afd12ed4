"""Masking of 주민등록번호, card and account numbers.

`mask` is for a user's own words. `mask_secrets` is for anyone's: it leaves the accounts that an operator
or a manual gives out. Every repeat in a pattern is bounded, so the cost is linear.
"""

import re
from collections.abc import Callable
from typing import Any

RESIDENT_MASK, CARD_MASK, ACCOUNT_MASK = "[주민등록번호]", "[카드번호]", "[계좌번호]"

_GAP = r"[^\S\n]?[-‐‑‒–—−－.]?[^\S\n]?"
_APART = r"[\W_ㅡ]"
_BIRTH = r"\d\d(?:[0０][1-9１-９]|[1１][0-2０-２])(?:[0０][1-9１-９]|[12１２]\d|[3３][01０１])"
_BIRTH_IN_PARTS = r"\d\d[-./ ][01]\d[-./ ][0-3]\d"
_SERIAL = r"[1-8１-８]\d{6}"
# Not inside a longer number, a decimal, a UUID or a hash.
_START, _END = r"(?<![\dA-Za-z])(?<!\d[-.,])", r"(?![\dA-Za-z]|-\d)"
_WON = r"\s?원(?![래룸본])"
_BACK_HALF = r"[뒷뒤]\s?(?:(?:7|일곱)\s?)?(?:자리|번호)"
_RESIDENT_WORD = r"주민(?:\s?등록)?\s?번호|외국인\s?등록\s?번호|민번"
# What a KakaoTalk export puts before each message, from a computer and from a phone.
_SPEAKER = r"\[[^\]\n]{1,30}\] \[[^\]\n]{1,12}\] |\d{4}[년.][^\n,]{8,24}, [^\n:]{1,30} : "

_RESIDENT = re.compile(
    rf"(?<!\d)(?P<birth>(?:19|20)?{_BIRTH}|{_BIRTH_IN_PARTS})"
    rf"(?P<gap>{_APART}{{0,12}}|[,\s]{{0,2}}(?:이?고\s?)?{_BACK_HALF}[는가:]?\s?)"
    rf"(?P<serial>[1-8１-８](?:[ |]{{1,3}}(?=\d{{6}}))?(?:\n?\d){{6}})(?!\d)(?P<won>(?={_WON}))?"
)
_ONE_DIGIT_A_CELL = re.compile(rf"(?<!\d)(?<!\d{_APART})\d(?:{_APART}{{1,8}}\d){{12}}(?!{_APART}?\d)")
_WHOLE = re.compile(_BIRTH + _SERIAL)
# A spreadsheet drops leading zeros, or writes an exponent.
_AFTER_ITS_NAME = re.compile(
    rf"((?:{_RESIDENT_WORD})[은는이가도]?{_APART}{{0,6}})"
    rf"(?:\d\.\d{{8,12}}[Ee]\+?\d\d|\d{{3,6}}-\d{{7}}|(?!01\d{{9}}(?!\d))\d{{10,13}})(?!\d|{_WON})"
)
_LONE_SERIAL = re.compile(rf"{_START}{_SERIAL}(?![\dA-Za-z]|[-.,]\d|{_WON}|\s?[만억])")
_LEADS_TO_A_SERIAL = re.compile(
    rf"(?:(?<![\d,]){_BIRTH}(?!{_WON})|(?<!\d){_BIRTH_IN_PARTS}|{_BACK_HALF}|{_RESIDENT_WORD})\D{{0,30}}$"
)
_NAMES_A_SUM = re.compile(r"(?:금|세|비|료|액|가격|대출|합계|이자|연봉|월급|소득)[은는이가]?\W{0,3}$")
_NAMES_AN_ORDER = re.compile(
    r"(?:(?:주문|예약|접수|승인|배송|택배|등기|상품|쿠폰|결제)\s?(?:번호|코드)|송장(?:\s?번호)?|주문|order|tracking)"
    r"[은는이가]?\W{0,4}(?:[A-Z]{1,4}-?)?$",
    re.IGNORECASE,
)
_SPEAKERS = re.compile(_SPEAKER)

_CARD = re.compile(rf"{_START}(?:\d{{4}}(?:{_GAP}\d{{4}}){{3}}|3[47]\d\d{_GAP}\d{{6}}{_GAP}\d{{5}}){_END}")
_GROUPED = re.compile(rf"{_START}\d{{2,6}}(?:-\d{{1,8}}){{1,4}}{_END}")
_BANK = (
    r"계좌|통장|은행|뱅크|농협|신한|국민|우리|하나|기업|수협|신협|새마을|우체국|카뱅|토스|입금|송금"
    r"|SC제일|씨티|증권|이체"
)
_SPACED = r"\d{3,6}(?: \d{2,7}){1,2} \d{5,8}|\d{3} \d{4} \d{4} \d\d|\d{3,6}\.\d{2,6}\.\d{5,8}"
_AFTER_BANK = re.compile(
    rf"((?:계좌[^\d\n]{{0,30}}|(?:{_BANK})[^\d\n]{{0,12}})(?:\n(?:{_SPEAKER})?)?)"
    rf"(\d{{10,16}}|{_SPACED})(?!,?\d|{_WON}|\s?[만억])"
)
_BEFORE_BANK = re.compile(rf"{_START}()(\d{{10,16}})(?=\s?\(?(?:카카오|{_BANK}))")
_ROUND_SUM = re.compile(r"[1-9]\d{3,5}0{6}")
# Phones and helplines, a register's 고유번호, 사업자등록번호, a broker's 등록번호, and dates.
_HARMLESS = re.compile(
    r"(?:0\d{1,3}|82-\d{1,2})-\d{3,4}-\d{4}|\d{4}-(?:19|20)\d\d-\d{6}|\d{3}-\d\d-\d{5}"
    r"|\d{5}-(?:19|20)\d\d-\d{5}|(?:19|20)\d\d-[01]\d-[0-3]\d.*"
)
_LONG_NUMBER = re.compile(rf"\d{{7}}|\d(?:{_APART}{{0,12}}+\d){{9}}")
_UUID = re.compile(
    r"((?<![0-9a-f])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d{0,63}[a-f])[0-9a-f]{32,64}))"
)
_COLUMNS = {
    RESIDENT_MASK: rf"(?:{_RESIDENT_WORD})(?:[앞뒤뒷](?:자리)?)?|ssn|rrn|jumin(?:no)?|resident(?:no|number)",
    CARD_MASK: r"카드번호|card(?:no|num|number)",
    ACCOUNT_MASK: r"계좌(?:번호)?|(?:account|acct)(?:no|num|number)|bankaccount|iban",
}
_MADE_BY_CODE = frozenset({"id", "user_id", "thread_id"})


def _before(match: re.Match[str], chars: int, group: int = 0) -> str:
    return match.string[max(0, match.start(group) - chars) : match.start(group)]


def _is_an_order(match: re.Match[str], group: int = 0) -> bool:
    return bool(_NAMES_AN_ORDER.search(_before(match, 20, group)))


def _mask_resident(match: re.Match[str]) -> str:
    birth, gap, serial = match["birth"], match["gap"], match["serial"]
    is_hyphened = bool(re.fullmatch(r"\s*[-‐‑‒–—−－ㅡ]+\s*", gap))
    if is_hyphened and len(birth) == 6:
        return RESIDENT_MASK
    is_a_sum = not is_hyphened and (
        match["won"] is not None or (gap not in ("", " ") and serial.endswith("0000"))
    )
    is_a_decimal = not gap and re.search(r"(?<![\d.])\d+\.$", _before(match, 20))
    is_too_long = not gap and len(birth) > 6
    return match[0] if is_a_sum or is_a_decimal or is_too_long or _is_an_order(match) else RESIDENT_MASK


def _mask_cells(match: re.Match[str]) -> str:
    return RESIDENT_MASK if _WHOLE.fullmatch(re.sub(r"\D", "", match[0])) else match[0]


def _mask_serials(text: str, earlier: str = "") -> str:
    """The second half, in a cell, a line or a message of its own."""

    def masked(match: re.Match[str]) -> str:
        before = _SPEAKERS.sub("", (earlier[-160:] + _before(match, 160))[-160:])
        is_other = match[0].endswith("000") or _NAMES_A_SUM.search(before[-10:]) or _is_an_order(match)
        return RESIDENT_MASK if not is_other and _LEADS_TO_A_SERIAL.search(before[-45:]) else match[0]

    return _LONE_SERIAL.sub(masked, text)


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1]))
    return sum(doubled) % 10 == 0


def _mask_card(match: re.Match[str], *, mistyped: bool) -> str:
    groups = re.findall(r"\d+", match[0])
    digits = "".join(groups)
    are_sums = len(groups) == 4 and all(group.endswith("00") for group in groups)
    # No card begins like a year.
    if are_sums or digits.startswith(("19", "20")) or _is_an_order(match):
        return match[0]
    return CARD_MASK if mistyped or _passes_luhn(digits) else match[0]


def _mask_beside_bank(match: re.Match[str]) -> str:
    """A bank's name also stands beside sums: 국민은행에서 1000000000 대출."""
    is_sum = _ROUND_SUM.fullmatch(match[2]) and "계좌번호" not in match[1].replace(" ", "")
    return match[0] if is_sum or _is_an_order(match, 2) else match[1] + ACCOUNT_MASK


def _mask_account(match: re.Match[str]) -> str:
    if not 10 <= sum(character.isdigit() for character in match[0]) <= 16 or _is_an_order(match):
        return match[0]
    before = _before(match, 14)
    named = re.search(r"(?:계좌|은행|뱅크)\D*$", before) and not re.search(
        "전화|연락|센터|문의|등록|고유", before
    )
    if not named and (_HARMLESS.fullmatch(match[0]) or match[0].count("-") == 1):
        return match[0]
    return ACCOUNT_MASK


def _secrets(text: str, *, mistyped: bool = False) -> str:
    text = _RESIDENT.sub(_mask_resident, text)
    text = _ONE_DIGIT_A_CELL.sub(_mask_cells, text)
    text = _mask_serials(_AFTER_ITS_NAME.sub(rf"\1{RESIDENT_MASK}", text))
    return _CARD.sub(lambda match: _mask_card(match, mistyped=mistyped), text)


def _outside_ids(text: str, rule: Callable[[str], str]) -> str:
    if not _LONG_NUMBER.search(text):
        return text
    # A run of digits in a UUID or a hash is no identifier.
    return "".join(part if place % 2 else rule(part) for place, part in enumerate(_UUID.split(text)))


def mask_secrets(text: str) -> str:
    """Replace what nobody gives out: a 주민등록번호, and a card number whose check digit fits."""
    return _outside_ids(text, _secrets)


def mask(text: str, *, published: str = "") -> str:
    """Replace identifiers with their names. An account that stands in `published` stays."""

    def everything(part: str) -> str:
        part = _secrets(part, mistyped=True)
        part = _GROUPED.sub(lambda m: m[0] if m[0] in published else _mask_account(m), part)
        for pattern in (_AFTER_BANK, _BEFORE_BANK):
            part = pattern.sub(lambda m: m[0] if m[2] in published else _mask_beside_bank(m), part)
        return part

    return _outside_ids(text, everything)


def may_continue(text: str) -> bool:
    """Whether a message could hold the rest of a number that the one before it began or announced."""
    return bool(re.search(r"\d{7}", text))


def mask_after(earlier: str, text: str) -> str:
    """Mask what is an identifier only in the light of the message before."""
    text = _mask_serials(text, f"{earlier}\n")
    lead = f"{earlier[-60:]}\n"
    account = next((m for m in _AFTER_BANK.finditer(lead + text) if m.start(2) == len(lead)), None)
    # After 보증금을 입금했어요 a bare number may as well be the sum.
    if account and re.search("계좌|은행|뱅크", account[1]) and not account[2].endswith("0000"):
        return ACCOUNT_MASK + text[len(account[2]) :]
    return text


def column_mask(name: str) -> str | None:
    """What stands for the values of a table's column, if its name says that they are identifiers."""
    bare = re.sub(r"\(.*|[\W_]", "", name[:80]).lower()
    return next((label for label, names in _COLUMNS.items() if re.search(rf"(?:{names})\d?$", bare)), None)


def mask_json(value: Any, rule: Callable[[str], str] = mask_secrets) -> Any:
    """Mask every string in nested lists and dicts, but not the ids that code made.

    Pass `mask` for a user's own words that have not been masked yet.
    """
    if isinstance(value, str):
        return rule(value)
    if isinstance(value, dict):
        return {key: item if key in _MADE_BY_CODE else mask_json(item, rule) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_json(item, rule) for item in value]
    return value
