"""Reads the parties, amounts, term and 특약 of a lease from its text."""

import re
import unicodedata
from datetime import date
from itertools import islice

from housing.lease.clauses import judge
from housing.lease.model import Lease, Mismatch
from housing.register.fields import squeeze
from korean.money import find_money, parse_won

MAX_CLAUSES = 60
_DAY = r"((?:19|20)\d\d)\s*[년./-]\s*(\d{1,2})\s*[월./-]\s*(\d{1,2})\s*[일.]?"
_LABELS = {
    "보증금": r"보\s*증\s*금|전\s*세\s*금",
    "계약금": r"계\s*약\s*금",
    "중도금": r"중\s*도\s*금",
    "잔금": r"잔\s*금",
    "월세": r"월\s*세|차\s*임|임\s*대\s*료",
}
_HANGUL = r"[일이삼사오육칠팔구십백천만억][일이삼사오육칠팔구십백천만억 ]*"
_LEAD = r"(?:\s*\([가-힣 ]{1,8}\))?(?:액|은|는)?[\s:]*(?:매?월\s*)?(?:일?금[\s:]*)?"
_NAME = (
    r"((?:\(주\)|주식회사)\s?[가-힣]{2,15}|[가-힣]{2,15}\s?(?:주식회사|\(주\))"
    r"|[가-힣]{2,4}?(?=(?:과|와|은|는)\s+(?:임차인|아래|다음|위))"
    r"|[가-힣]{2,5}(?![가-힣])|[가-힣] [가-힣] [가-힣](?![가-힣]))"
)
_NOT_A_NAME = re.compile(
    r"^(?:임[대차]|주소|성명|서명|날인|전화|주민|대리|부담|쌍방|또는|이름|명의|본인|계좌|사이|간|동의|연락|개업|공인|사무|소재|법인|모두"
    r"|양|각|귀책|상호|주택|아래|다음|표시|보증금|생년|정보|인적|요청|사정|과실|책임|소유|변경|확인|지위|등록|기재)|(?:에게|한다|하여|하는|으로)$"
)
_SPECIAL = re.compile(
    r"^\W{0,4}(?:제?\s*\d{1,2}\s*[조.]\s*\W?)?(?:특\s*약|특\s*별\s*약\s*정)(?:\s*[사조]\s*[항건])?\s*(?:[\]】>):]+|$|(?=1[.)]))",
    re.MULTILINE,
)
_CLOSING = re.compile(
    r"^\W*(?:(?:본|이|위)\s*계약을\s*증명"
    r"|(?:본|이|위)\s*계약[^\n]{0,60}(?:서명|기명|날인)[^\n]{0,40}(?:보관|[,후]|하고)"
    r"|이\s*하\s*여\s*백|임대인부담 \(|임대인$"
    rf"|(?:계약일자?|작성일)?[\s:]*{_DAY}\s*$|임\s*대\s*인\s*(?::|성\s*명|주\s*소|\S+\s*\((?:인|서명)\)))",
    re.MULTILINE,
)
_MARKER = re.compile(
    r"(?:\d{1,2}\s*[.)](?!\d)|\(\d{1,2}\)|[①-⑳]|[가나다라마바사아자차][.)](?=\s*\S)|[-*•·▪■○●◦ㅇŸ\uf000-\uf8ff](?=\s)|[-•▪■○●◦Ÿ\uf000-\uf8ff])\s*"
)


def looks_like_lease(text: str) -> bool:
    """The title and the parties come first in a contract, unlike in a leaflet about contracts."""
    top = squeeze(text[:1500])
    titles = (squeeze(line) for line in text[:1000].splitlines() if line.strip())
    titled = any(
        re.search(r"(?:임대차|전세|월세)\)?(?:표준)?계약서(?![을를에가는의와상]|\d|사본)", t[:40])
        for t in islice(titles, 8)
    )
    parties = re.search("임대인|집주인", squeeze(text)) and re.search("임차인|세입자", squeeze(text))
    form = re.search(r"(?<!주택)소재지|제1조[(\[]|[(:]?보증금:?(?:금|\d)", top) or _SPECIAL.search(
        text[:3000]
    )
    untitled = re.search("(?<!주택)소재지", top) and re.search(rf"보증금:?금(?:[1-9]|{_HANGUL}원)", top)
    return bool((titled or untitled) and parties and form)


def read_lease(text: str, *, ocr: bool = False) -> Lease:
    # The standard form ends in advice and a blank notice, whose figures are not the parties'.
    text = re.split(r"(?m)^\W?별지\s*\d\W?$", _plain(text))[0]
    heading = _SPECIAL.search(text)
    body = text[: heading.start()] if heading else text
    lease = Lease(ocr=ocr, commercial="상가" in squeeze(text[:250]).partition("계약서")[0][-20:])
    lease.landlord, lease.tenant = _party(text, "임대인"), _party(text, "임차인")
    lease.agent = any(not _NOT_A_NAME.search(name) for name in re.findall(rf"대리인\s*:\s*{_NAME}", text))
    lease.address = _address(body)
    _read_amounts(lease, body)
    lease.start, lease.end = _term(body)
    lease.blank = not any((lease.landlord, lease.deposit, lease.monthly_rent, lease.end, lease.address))

    special = text[heading.end() :] if heading else ""
    closing = _CLOSING.search(special)
    clauses = split_clauses(special[: closing.start()] if closing else special)
    if closing and (
        other := re.search(
            r"^※ ?기타([\s\S]*?)^임 ?대 ?인(?![은이의과에])", special[closing.start() :], re.MULTILINE
        )
    ):
        clauses += split_clauses(other[1])
    if lease.commercial:
        lease.doubts.append("상가 임대차계약서로 보입니다. 특약 판단은 주택 기준이라 하지 않았습니다.")
    else:
        lease.clauses = [judge(clause) for clause in clauses[:MAX_CLAUSES]]
        articles = re.split(r"^\s*제\s*\d+\s*조(?=\s*[(\[【])", body, flags=re.MULTILINE)[1:MAX_CLAUSES]
        sentences = [s for article in articles for s in re.split(r"(?<=다\.)\s+(?!다만)", _unwrap(article))]
        judged = (judge(sentence) for sentence in sentences[: 3 * MAX_CLAUSES])
        lease.body_clauses = [clause for clause in judged if clause.verdict == "void"]

    if len(clauses) > MAX_CLAUSES:
        lease.doubts.append(f"특약이 너무 많아 앞의 {MAX_CLAUSES}개만 살펴봤습니다.")
    if not heading and "특약" in squeeze(text):
        lease.doubts.append("특약란을 찾지 못했습니다. 특약 문구를 붙여 넣어 주시면 살펴보겠습니다.")
    needed = {"임대인": lease.landlord, "보증금": lease.deposit is not None, "계약 기간": lease.end}
    if not lease.blank and (unread := [label for label, value in needed.items() if not value]):
        lease.doubts.append(f"계약서에서 읽지 못한 항목이 있습니다: {', '.join(unread)}.")
    if ocr:
        lease.doubts.append("스캔이나 사진에서 글자를 인식한 결과라 금액과 문구를 원본과 대조해 주세요.")
    lease.read = "needs_confirmation" if lease.doubts else "complete"
    return lease


def split_clauses(text: str) -> list[str]:
    """By number or bullet where there are any, else by sentence-final line ends."""
    text = re.sub(r"(?<=[다함음됨]\.)[ \t]+(?=\d{1,2}[.)]\s?[가-힣]|[①-⑳])", "\n", text)
    lines = [line.strip() for line in text.splitlines()]
    lines = [
        line
        for line in lines
        if re.search("[가-힣]", line) and not re.fullmatch(r"※?\s*기타|없음|해당\s*없음", line)
    ]
    marked = any(_MARKER.match(line) for line in lines)
    if not marked:
        lines = [part for line in lines for part in re.split(r"(?<=다\.)\s+(?![(※])", line)]
    clauses: list[str] = []
    for line in lines:
        marker = _MARKER.match(line)
        ended = bool(
            clauses
            and re.search(r"(?:[다함음됨것가지]\.?|\.)$", clauses[-1])
            and not re.match("단,|다만|이 경우|이때|그러나", line)
        )
        if marker and clauses and line.startswith("다.") and not re.search(r"[.)함음]$", clauses[-1]):
            marker = None  # The last syllable of a sentence, wrapped on to a new line.
        if marker or not clauses or (ended and not marked):
            clauses.append(line[marker.end() :] if marker else line)
        else:
            clauses[-1] += f"\n{line}"
    return [_unwrap(clause) for clause in clauses]


def _plain(text: str) -> str:
    text = "".join(
        c if "①" <= c <= "⑳" else unicodedata.normalize("NFKC", c) for c in unicodedata.normalize("NFC", text)
    )
    text = re.sub(r"[\u200b-\u200f\u2060\ufeff\u00ad]", "", text.replace("<br>", "\n"))
    text = re.sub(r"(?m)^임\n([대차])\n인$", r"임\1인", text)
    text = re.sub(r"(?m)^ *-? *\d{0,2} */ *\d{1,2} *-? *$|^ *- *\d{1,2} *- *$", "", text)
    text = re.sub(
        r"(?<=\S)[ \t]+(?=[\[【<]\s*특\s*약|제\d+조\s?\([가-힣]|Ÿ|※\s*기타|본 계약을 증명)", "\n", text
    )
    return "\n".join(" ".join(re.sub(r"[|_]", " ", line).split()) for line in text.splitlines())


def _unwrap(text: str) -> str:
    """A PDF breaks lines inside words too: keep a space only after what can end a word."""
    return " ".join(
        re.sub(
            r"(?<=[가-힣])(?<![은는이가을를에의로고며와과서도만면지할한된될게등및후시때])\n(?=[가-힣])",
            "",
            text,
        ).split()
    )


def _party(text: str, role: str) -> str | None:
    spaced = r"\s?".join(role)
    other = "임\\s?차\\s?인" if role == "임대인" else "임\\s?대\\s?인"
    signed = text[max(text.rfind("증명하"), 0) :]
    places = (
        (rf"{spaced}\s*(?:\(\s*[갑을]\s*\))?\s*(?::\s*(?:성\s*명[\s:]*)?|\(\s*|성\s*명[\s:]*){_NAME}", text),
        (rf"{spaced}\s+{_NAME}", text[:400]),
        (rf"^{spaced}\s+{_NAME}\s*(?:\(|$|주민|\d)", text),
        (
            rf"^{spaced}(?![은이의과에])(?:(?!{other}|대\s?리\s?인)[\s\S]){{0,200}}?성\s*명[ :]*{_NAME}",
            signed,
        ),
    )
    for pattern, where in places:
        for found in re.finditer(pattern, where, re.MULTILINE):
            if not _NOT_A_NAME.search(name := squeeze(found[1])):
                joint = re.match(r"\s*[,·]\s*([가-힣]{2,4})(?![가-힣])", where[found.end() :])
                return f"{name}, {joint[1]}" if joint and not _NOT_A_NAME.search(joint[1]) else name
    return None


def _address(body: str) -> str | None:
    found = re.search(
        r"(?:소\s*재\s*지|목적물|주택의?\s*주소)[\s:]*(?:\(도로명주소\))?[\s:]*([가-힣]{2,}[^\n]*\d[^\n]*)",
        body,
    )
    if not found or not re.search(r"[시군구]\s", found[1]):
        return None
    address = found[1].strip()[:200]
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
        if hangul is None and (money := find_money(rest)) and money[0].start == 0:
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
    if lease.deposit and lease.monthly_rent is None and not re.search(r"매월\s*\d|월세\s*계약서", body):
        lease.monthly_rent = 0
    if amounts["계약금"] and amounts["잔금"]:
        lease.instalments = sum(amounts[label] or 0 for label in ("계약금", "중도금", "잔금"))


def _term(body: str) -> tuple[date | None, date | None]:
    flat = " ".join(re.sub(r"갱신 전[\s\S]{0,120}?보증금", "", body).split())
    if found := re.search(rf"{_DAY}\s*(?:로?부터|[~∼〜–-]|에서)\s*{_DAY}", flat):
        return _day(found.groups()[:3]), _day(found.groups()[3:])
    ends = re.search(rf"인\s?도\s?일\s?로?\s?부\s?터\s*{_DAY}", flat)
    starts = re.search(rf"{_DAY}\s*까지\s*임\s?차\s?인\s?에\s?게\s*인\s?도", flat)
    return _day(starts.groups()) if starts else None, _day(ends.groups()) if ends else None


def _day(parts: tuple[str, ...]) -> date | None:
    try:
        return date(*map(int, parts))
    except ValueError:
        return None
