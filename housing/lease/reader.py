"""Reads the parties, amounts, term and 특약 of a lease from its text."""

import re
from itertools import islice

from housing.lease.clauses import judge
from housing.lease.model import Lease, Mismatch
from housing.lease.parties import has_agent, party, payees
from housing.lease.term import read_term
from housing.lease.text import divide, has_special_terms, split_clauses, unwrap
from housing.register.fields import squeeze
from korean.money import find_money, parse_won

__all__ = ["MAX_CLAUSES", "looks_like_lease", "read_lease", "split_clauses"]

MAX_CLAUSES = 60
_LABELS = {
    "보증금": r"보\s*증\s*금|전\s*세\s*금",
    "계약금": r"계\s*약\s*금",
    "중도금": r"중\s*도\s*금",
    "잔금": r"잔\s*금",
    "월세": r"월\s*세|차\s*임|임\s*대\s*료",
}
_HANGUL = r"[일이삼사오육칠팔구십백천만억][일이삼사오육칠팔구십백천만억 ]*"
_LEAD = r"(?:\s*\([가-힣 ]{1,8}\))?(?:액|은|는|으로)?[\s:]*(?:(?:매?월|매달)\s*)?(?:일?금[\s:]*)?"
_AFTER_ADDRESS = (
    r"\s(?:토\s?지|건\s?물|지\s?목|구\s?조|면\s?적|용\s?도|임\s?[차대]\s?할|임\s?[대차]\s?인|집주인|세입자|(?:임대|전세)?보\s?증\s?금"
    r"|전세금|계약|임대차|기간|제\s?\d+\s?조|\d\.\s)"
)


def looks_like_lease(text: str) -> bool:
    """The title and the parties come first in a contract, unlike in a leaflet about contracts."""
    top = squeeze(text[:1500])
    titles = (squeeze(line) for line in text[:1000].splitlines() if line.strip())
    titled = any(
        re.search(r"(?:임대차?|전세|월세)\)?(?:표준)?계약서(?![을를에가는의와상]|\d|사본)", t[:40])
        for t in islice(titles, 8)
    )
    parties = re.search("임대인|집주인", squeeze(text)) and re.search("임차인|세입자", squeeze(text))
    form = re.search(r"(?<!주택)소재지|제1조[(\[]|보증금[은:]?(?:금|\d)", top) or has_special_terms(
        text[:3000]
    )
    untitled = re.search("(?<!주택)소재지", top) and re.search(rf"보증금:?금(?:[1-9]|{_HANGUL}원)", top)
    return bool((titled or untitled) and parties and form)


def read_lease(text: str, *, ocr: bool = False) -> Lease:
    parts = divide(text)
    text, body, clauses = parts.text, parts.body, parts.clauses or []
    lease = Lease(ocr=ocr, commercial="상가" in squeeze(text[:250]).partition("계약서")[0][-20:])
    lease.landlord, lease.tenant = party(text, "임대인"), party(text, "임차인")
    lease.agent, lease.payees = has_agent(text), payees("\n".join([body, *clauses]))
    lease.address = _address(parts.before)
    _read_amounts(lease, body)
    lease.start, lease.end = read_term(body)
    lease.blank = not any((lease.landlord, lease.deposit, lease.monthly_rent, lease.end, lease.address))

    if lease.commercial:
        lease.doubts.append("상가 임대차계약서로 보입니다. 특약 판단은 주택 기준이라 하지 않았습니다.")
    else:
        lease.clauses = [judge(clause) for clause in clauses[:MAX_CLAUSES]]
        articles = re.split(r"^\s*제\s*\d+\s*조(?=\s*[(\[【])", body, flags=re.MULTILINE)[1:MAX_CLAUSES]
        sentences = [s for article in articles for s in re.split(r"(?<=다\.)\s+(?!다만)", unwrap(article))]
        judged = (judge(sentence) for sentence in sentences[: 3 * MAX_CLAUSES])
        lease.body_clauses = [clause for clause in judged if clause.verdict == "void"]

    if len(clauses) > MAX_CLAUSES:
        lease.doubts.append(f"특약이 너무 많아 앞의 {MAX_CLAUSES}개만 살펴봤습니다.")
    if parts.clauses is None and "특약" in squeeze(text):
        lease.doubts.append("특약란을 찾지 못했습니다. 특약 문구를 붙여 넣어 주시면 살펴보겠습니다.")
    needed = {
        "임대인": lease.landlord,
        "보증금": lease.deposit is not None,
        "월세": lease.monthly_rent is not None,
        "계약 시작일": lease.start,
        "계약 종료일": lease.end,
    }
    if lease.deposit and lease.deposit == lease.monthly_rent:
        lease.doubts.append("보증금과 월세가 같은 금액으로 읽혔습니다. 원본과 대조해 주세요.")
    if not lease.blank and (unread := [label for label, value in needed.items() if not value]):
        lease.doubts.append(f"계약서에서 읽지 못한 항목이 있습니다: {', '.join(unread)}.")
    if ocr:
        lease.doubts.append("스캔이나 사진에서 글자를 인식한 결과라 금액과 문구를 원본과 대조해 주세요.")
    lease.read = "needs_confirmation" if lease.doubts else "complete"
    return lease


def _address(body: str) -> str | None:
    found = re.search(
        r"(?:소\s*재\s*지|목적물|(?:주택|집)의?\s*주소|^[\W\d]*주\s*소(?=\s*:))[\s:]*(?:\(도로명주소\))?[\s:]*([가-힣]{2,}[^\n]*\d[^\n]*)",
        body,
        re.MULTILINE,
    )
    if not found or not re.search(r"[시군구]\s", found[1]):
        return None
    address = re.split(_AFTER_ADDRESS, found[1])[0].strip()[:200]
    part = re.search(r"임[차대]할\s*부분[^\n]*?((?:\d+\s*동\s*)?제?\d+\s*호)", body)
    return f"{address} {part[1]}" if part and not re.search(r"\d\s*호", address) else address


def _written(body: str, label: str) -> tuple[int | None, int | None]:
    """The amount after a label, as (in Hangul, in digits)."""
    for found in re.finditer(rf"(?:{_LABELS[label]}){_LEAD}", body):
        if "갱신 전" in body[max(0, found.start() - 90) : found.start()].rpartition("제1조")[2]:
            continue
        rest = body[found.end() : found.end() + 70]
        if re.match(r"[^\n]{0,15}?원\s*(?:[을를]\s*)?(?:초과|이상|이하|미만|또는)", rest):
            continue
        # A heading such as (보증금과 차임) is followed by another label's amount.
        rest = re.split("|".join(_LABELS.values()) + r"|관\s*리\s*비", rest)[0]
        words = re.match(rf"({_HANGUL})\s*원", rest)
        figure = re.match(
            r"(?:[^\d\n(]{0,30}?\s*(?:\(\s*[₩\\W]?|[₩\\])|)\s*(\d{1,3}(?:,\d{3})+|\d{5,13})(?![\d,]|\s*[만억천])",
            rest,
        )
        if (
            figure
            and not words
            and (after := re.match(rf"\s*원?정?\s*\(\s*(?:일?금\s*)?({_HANGUL})\s*원", rest[figure.end() :]))
        ):
            words = after
        hangul = parse_won(f"{squeeze(words[1])}원") if words else None
        digits = int(figure[1].replace(",", "")) if figure else None
        if hangul is None and (money := find_money(rest)) and money[0].start == 0 and money[0].won >= 10_000:
            hangul, digits = (
                (money[0].won, digits) if digits and digits != money[0].won else (None, money[0].won)
            )
        if hangul or digits:
            return hangul, digits
        if re.match(r"없음|0\s*원|해당\s*없음", rest):
            return None, 0
    return None, None


def _read_amounts(lease: Lease, body: str) -> None:
    amounts: dict[str, int | None] = {}
    for label in _LABELS:
        hangul, digits = _written(body, label)
        amounts[label] = hangul or digits
        if hangul and digits and hangul != digits:
            lease.mismatches.append(Mismatch(label=label, hangul=hangul, digits=digits))
            if label == "보증금":
                lease.amount_mismatch, lease.deposit_in_digits = True, digits
    lease.deposit, lease.monthly_rent = amounts["보증금"], amounts["월세"]
    if lease.deposit and lease.monthly_rent is None:
        lease.monthly_rent = _unlabelled_rent(body)
    if amounts["계약금"] and amounts["잔금"]:
        lease.instalments = sum(amounts[label] or 0 for label in ("계약금", "중도금", "잔금"))


def _unlabelled_rent(body: str) -> int | None:
    """What is paid monthly and is no charge; zero if nothing hints at a rent; else None."""
    sentences = [
        part
        for part in re.split(r"\n|(?<=다)\.|,\s", body)
        if not re.search("관리비|공과금|요금|이자|주차|정액|이상|미만", part)
    ]
    for sentence in sentences:
        monthly = re.search(
            r"(?:매\s?[월달]|다달이|(?<![\d가-힣])(?<!\d )월(?= ))(?:\s*(?:\d+|말)\s*일에?)?\s*금?\s*",
            sentence,
        )
        if monthly and (money := find_money(sentence[monthly.end() :])) and money[0].start == 0:
            return money[0].won
    hint = r"매\s?[월달]\s*\d|(?<!전세[,/·])(?<!전)월세\s*\)?\s*계약서"
    hint += r"|(?:월세|차임|임대료)[^\n]{0,12}\d[\d,]*\s*만?\s*원"
    return None if any(re.search(hint, sentence) for sentence in sentences) else 0
