"""Masking of 주민등록번호, card and account numbers."""

import re
from typing import Any

_GAP = r"[ \t]?[-‐‑‒–—−－.]?[ \t]?"
_BIRTH = r"\d\d(?:[0０][1-9１-９]|[1１][0-2０-２])(?:[0０][1-9１-９]|[12１２]\d|[3３][01０１])"
# Not inside a longer number, a decimal, a UUID or a hash.
_START, _END = r"(?<![\dA-Za-z])(?<!\d[-.,])", r"(?![\dA-Za-z]|-\d)"
_WON = r"\s?원(?![래룸본])"
_SERIAL = r"[1-8１-８]\d{6}"
_DASH = r"(?:\s{0,3}[-‐‑‒–—−－ㅡ_/~]\s{0,3}|[,\s]{0,2}(?:이?고\s?)?[뒷뒤]\s?자리[는가:]?\s?)"
_BIRTH_IN_PARTS = r"\d\d\.[01]\d\.[0-3]\d\.?"
_RESIDENT = re.compile(
    rf"(?<!\d)(?<!\d\.)(?:(?:(?:19|20)?{_BIRTH}|{_BIRTH_IN_PARTS}){_DASH}{_SERIAL}(?!\d)"
    rf"|{_BIRTH}{_GAP}{_SERIAL}(?!\d|{_WON}))"
)
_CARD = re.compile(rf"{_START}(?:\d{{4}}(?:{_GAP}\d{{4}}){{3}}|3[47]\d\d{_GAP}\d{{6}}{_GAP}\d{{5}}){_END}")
_GROUPED = re.compile(rf"{_START}\d{{2,6}}(?:-\d{{1,8}}){{1,4}}{_END}")
_BANK = (
    r"계좌|통장|은행|뱅크|농협|신한|국민|우리|하나|기업|수협|신협|새마을|우체국|카뱅|토스|입금|송금"
    r"|SC제일|씨티|증권|이체"
)
_SPACED = r"\d{3,6}(?: \d{2,7}){1,2} \d{5,8}|\d{3} \d{4} \d{4} \d\d|\d{3,6}\.\d{2,6}\.\d{5,8}"
_AFTER_BANK = re.compile(
    rf"((?:계좌[^\d\n]{{0,30}}|(?:{_BANK})[^\d\n]{{0,12}})\n?)"
    rf"(\d{{10,16}}|{_SPACED})(?!,?\d|{_WON}|\s?[만억])"
)
_BEFORE_BANK = re.compile(rf"{_START}()(\d{{10,16}})(?=\s?\(?(?:카카오|{_BANK}))")
_ROUND_SUM = re.compile(r"[1-9]\d{3,5}0{6}")
_DATES = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d\D+(?:19|20)\d\d[01]\d[0-3]\d")
# Phones and helplines, a register's 고유번호, 사업자등록번호, a broker's 등록번호, and dates.
_HARMLESS = re.compile(
    r"(?:0\d{1,3}|82-\d{1,2})-\d{3,4}-\d{4}|\d{4}-(?:19|20)\d\d-\d{6}|\d{3}-\d\d-\d{5}"
    r"|\d{5}-(?:19|20)\d\d-\d{5}|(?:19|20)\d\d-[01]\d-[0-3]\d.*"
)
_LONG_NUMBER = re.compile(r"\d{7}|\d(?:[\s\-‐‑‒–—−－.]{0,3}\d){9}")
_UUID = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d{0,63}[a-f])[0-9a-f]{32,64})")

RESIDENT_MASK, CARD_MASK, ACCOUNT_MASK = "[주민등록번호]", "[카드번호]", "[계좌번호]"


def _mask_card(match: re.Match[str]) -> str:
    groups = re.findall(r"\d+", match[0])
    are_years = len(groups) == 4 and all(group[:2] in ("19", "20") for group in groups)
    are_sums = len(groups) == 4 and all(group.endswith("00") for group in groups)
    return match[0] if are_years or are_sums or _DATES.fullmatch(match[0]) else CARD_MASK


def _mask_beside_bank(match: re.Match[str]) -> str:
    """A bank's name also stands beside sums: 국민은행에서 1000000000 대출."""
    is_sum = _ROUND_SUM.fullmatch(match[2]) and "계좌번호" not in match[1].replace(" ", "")
    return match[0] if is_sum else match[1] + ACCOUNT_MASK


def _mask_account(match: re.Match[str]) -> str:
    digits = sum(character.isdigit() for character in match[0])
    if not 10 <= digits <= 16:
        return match[0]
    before = match.string[max(0, match.start() - 14) : match.start()]
    named = re.search(r"(?:계좌|은행|뱅크)\D*$", before) and not re.search(
        "전화|연락|센터|문의|등록|고유", before
    )
    if not named and (_HARMLESS.fullmatch(match[0]) or match[0].count("-") == 1):
        return match[0]
    return ACCOUNT_MASK


def mask(text: str) -> str:
    """Replace identifiers with their names. 고유번호, case numbers and helplines stay."""
    if not _LONG_NUMBER.search(text):
        return text
    # A run of digits in a UUID or a hash is no identifier.
    return "".join(part if place % 2 else _mask(part) for place, part in enumerate(_UUID.split(text)))


def _mask(text: str) -> str:
    text = _RESIDENT.sub(RESIDENT_MASK, text)
    text = _CARD.sub(_mask_card, text)
    text = _GROUPED.sub(_mask_account, text)
    text = _AFTER_BANK.sub(_mask_beside_bank, text)
    return _BEFORE_BANK.sub(_mask_beside_bank, text)


def mask_json(value: Any) -> Any:
    """Mask every string in nested lists and dicts. Ids and links that code made are left alone."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, dict):
        return {key: item if key in _MADE_BY_CODE else mask_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [mask_json(item) for item in value]
    return value


_MADE_BY_CODE = frozenset({"id", "user_id", "thread_id"})
