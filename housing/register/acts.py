"""What a row does. The kinds are those of 부동산등기법 제3조 and, for a 부기, 제52조."""

import re
from dataclasses import dataclass
from typing import Literal

from housing.register.fields import AMOUNT_LABELS, RANK, kind_of, squeeze, terms
from housing.register.model import Row, Section

UNKNOWN = "미확인 등기"
ADDITION = "부기"
"""What a cancellation names when it ends a pledge, a change or a handing on, and not the right itself."""
Does = Literal[
    "transfer", "rename", "correct", "enter", "mark", "change", "hand_on", "cancel", "unclear", "note"
]
_REFERENCE = re.compile(rf"({RANK})번(.*?)(?={RANK}번|$)")
_ON_RIGHT = (
    rf"(?:[갑을]구)?(?:({RANK})번(?:\(\d\))?)?(근?저당권?|전세권|(?:주택|상가건물)?임차권|가압류|지상권)"
)
_CHANGE = re.compile(rf"{_ON_RIGHT}(?:설정)?(?:등기)?(?:[을를].*)?(?:변경|경정)(?:등기)?$")
_HANDED_ON = re.compile(rf"(?:{_ON_RIGHT}|{RANK}번(?:가등기|소유권이전청구권)+의?)(?:전부)?이전$")
_SHARED_RANK = re.compile(
    rf"(.*?(?:소유권|지분).*?(?:이전|보존))({RANK}번.*말소|{RANK}번신탁.*|(?:신탁.*)?신탁)"
)


@dataclass(frozen=True)
class Act:
    does: Does
    kind: str = ""
    """Of the right or mark that is entered, changed or cancelled. For a cancellation, empty if not named."""
    target: str = ""
    """The rank that is changed or cancelled."""


def acts(section: Section, row: Row) -> list[Act]:
    """One rank may hold two: a transfer with a trust or a trust's end, or a 가등기 with its 본등기."""
    purpose, details = squeeze(row.purpose.text), squeeze(row.details.text)
    if main := completion(row):
        purpose = main
    shared = _SHARED_RANK.fullmatch(purpose)
    if shared and _moves(shared[1]) and not re.match(rf"{RANK}번소유권", purpose):
        trust = [Act("enter", "신탁")] if shared[2].endswith("신탁") else []
        ends = re.match(".*말소", shared[2])
        return [Act("transfer"), *(_cancels(ends[0]) if ends else []), *trust]
    if purpose.endswith(("말소", "회복")):
        has_party = re.search(f"{AMOUNT_LABELS}|권리자(?!및)|채권자|권자", details) and not row.ruled
        return [*_cancels(purpose), *([Act("enter", UNKNOWN)] if has_party else [])]
    if section == "갑구" and "-" not in row.rank and _moves(purpose):
        return [Act("transfer"), *([Act("enter", "신탁")] if "신탁원부제" in details else [])]
    return [_single(section, row, purpose, details)]


def completion(row: Row) -> str | None:
    """The 등기목적 of a 본등기, which takes the rank of its 가등기 (부동산등기규칙 제146조)."""
    found = re.fullmatch(r"(.*?(?:청구권|담보|보전|이전))가등기(.+(?:이전|설정))", squeeze(row.purpose.text))
    return found[2] if found and "-" not in row.rank and re.search("소유권|지분|설정", found[2]) else None


def _moves(purpose: str) -> bool:
    return bool(re.search(terms()["ownership"], purpose) and not kind_of(purpose.replace("신탁", "")))


def _cancels(purpose: str) -> list[Act]:
    listed = re.sub(r"(\d+)번?내지(\d+)번", _spell_out, re.sub(rf"갑구{RANK}번(?=[^,\d]*지분)", "", purpose))
    listed = re.sub(r"(?<=\d),(?=[\d,]*\d번)", "번,", re.sub(r"번(\(\d+\))", r"\1번", listed))
    references = _REFERENCE.findall(listed)
    if purpose.endswith("회복"):
        return [Act("unclear", target=rank) for rank, _ in references] or [Act("unclear")]
    if not references or re.search("일부(?:등기)?말소", listed):
        return [Act("unclear")]
    return [Act("cancel", _cancelled_kind(words), rank) for rank, words in references]


def _cancelled_kind(words: str) -> str:
    if _moves(words) or "본등기" in words:
        return "소유권"
    if re.search("질권|권부|권(?:일부)?이전|변경|경정", words) and "가등기" not in words:
        return ADDITION
    return kind_of(words) or ""


def _spell_out(span: re.Match[str]) -> str:
    return ",".join(f"{rank}번" for rank in range(int(span[1]), min(int(span[2]), 999) + 1))


def _single(section: Section, row: Row, purpose: str, details: str) -> Act:
    has_amount = bool(re.search(AMOUNT_LABELS, details))
    if re.search("표시(?:변경|경정)", purpose):
        return Act("rename")
    if change := _CHANGE.match(purpose):
        target = row.main if "-" in row.rank else change[1] or ""
        return Act("change", kind_of(change[2]) or "", target)
    if _HANDED_ON.match(purpose):
        return Act("hand_on", target=row.main)
    if section == "갑구" and re.search(
        "소유권(?:보존|이전)?(?:경정|변경)|합유명의인|지분(?:경정|변경)", purpose
    ):
        return Act("correct")
    if section == "갑구" and (restriction := _restriction(purpose, details)):
        return restriction
    if "-" in row.rank:
        return _addition(section, purpose, details, has_amount=has_amount)
    kind = kind_of(purpose)
    if re.search(terms()["neutral"], purpose) and not has_amount and kind in (None, "신탁"):
        return Act("note")
    if row.ocr and not kind:
        labelled = (k["kind"] for k in terms()["kinds"] if "amount" in k and re.search(k["amount"], details))
        kind = next(labelled, None)
    return Act("enter", kind or UNKNOWN)


def _restriction(purpose: str, details: str) -> Act | None:
    """Limits on the owner share one heading in a summary, so the wording tells them apart."""
    if not re.search("금지사항|약정|특약|임대주택", purpose) or re.search("변경|경정|가처분", purpose):
        return None
    if "금지사항" in purpose and "/" not in purpose:
        return Act("enter", "금지사항")
    if "임대주택" in purpose or "민간임대" in details:
        return Act("mark", "민간임대주택")
    if "분할" in purpose + details and "양도" not in details:
        return Act("note")
    if "/" in purpose:
        return Act("enter", "환매특약" if "환매" in details else "금지사항")
    return Act("enter", kind_of(purpose) or "금지사항")


def _addition(section: Section, purpose: str, details: str, *, has_amount: bool) -> Act:
    """A 부기 concerns the entry that it hangs from, so in 을구 it never adds a burden on the house."""
    if "공매공고" in purpose and section == "갑구":
        return Act("enter", "공매공고")
    if re.search(terms()["on_a_right"], purpose) or (
        section == "을구" and kind_of(purpose) and "경" not in purpose
    ):
        return Act("note")
    if not purpose:
        return (
            Act("note")
            if re.search(terms()["remarks"], details) and not has_amount
            else Act("enter", UNKNOWN)
        )
    if not has_amount and (section == "을구" or re.search(f"변경|경정|{terms()['neutral']}", purpose)):
        return Act("note")
    return Act("enter", kind_of(purpose) or UNKNOWN)
