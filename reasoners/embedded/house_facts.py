"""What a message says about the house under check: amounts, a moving day, corrections and quoted 특약."""

import re

from core.evidence import Json
from core.wordlists import beside
from korean.money import Money, find_money

_DAY = r"((?:19|20)?\d\d)\s*[년./-]\s*(\d{1,2})\s*[월./-]\s*(\d{1,2})"
_KINDS = r"근저당권?|가압류|압류|가처분|가등기|전세권|임차권|경매|신탁"
_FULL_KINDS = {"근저당": "근저당권", "경매": "경매개시결정"}
_OPENING = (
    r"^(?:(?!(?<!니)다\.)[^\n]){0,60}?(?:요[?.!]+|[?:：]|니다[.!]|요\n)\s*(?=\S)"
    r"|^\W*(?:계약서\s*)?(?:특약\s*(?:사항)?|계약서)(?:에|으로)?\W+"
)
_NOT_THIS = re.compile(r"\s*(?:[이가]\s*)?(?:아니|말고)")


def stated(question: str, *, expecting: str | None = None) -> Json:
    """Arguments for `check_house`. An amount without a label is the one that was asked for."""
    found: Json = {}
    # 보증금 2000, 시세 25000: people leave out 만 원.
    question = re.sub(
        r"((?:보증금|전세금?|시세|집값|매매가)[은는이가]?\s*\d{3,5})(?![\d,.]|\s*[만억천백원년%])",
        r"\1만원",
        question,
    )
    amounts = find_money(question)
    for index, money in enumerate(amounts):
        before = question[amounts[index - 1].end if index else 0 : money.start]
        label = _label(before, question[money.end :])
        if label is None and index and _NOT_THIS.match(before):
            label = _label(question[: amounts[index - 1].start], "")
        label = label or (expecting if len(amounts) == 1 else None)
        if label and label != "ignored" and 10_000 <= money.won <= 10**13:
            found[label] = money.won
    squeezed = "".join(question.split())
    if re.search(
        r"(?:선순위|앞선?|다른)(?:세입자|임차인|보증금)[가-힣]{0,5}없(?:어요|대요|습니다|다고)", squeezed
    ):
        found["other_deposits"] = 0
    if re.search("(?=.*전입)(?=.*확정일자)(?!.*[안못](?:받|했)).*(?:했|받았|마쳤)", squeezed) and (
        days := _days(question)
    ):
        found["moved_in"] = max(days)
    name = re.search(beside(__file__)["landlord"], question)
    if name and not re.search(beside(__file__)["not_a_name"], name[1]):
        found["landlord"] = name[1]
    return found


def _label(before: str, after: str) -> str | None:
    labels = beside(__file__)["amounts"]
    before, after = "".join(before.split())[-20:], "".join(after.split())
    if re.match(r"(?:에|으?로)(?:낙찰|팔리|팔린)", after):
        return "auction_price"
    # The label that ends last wins; of two that end together, the one listed first.
    ends = [(m.end(), -n, key) for n, (key, p) in enumerate(labels.items()) for m in re.finditer(p, before)]
    if re.match(r"(?:짜리|에|으로)?전세", after) and not (ends and len(before) - max(ends)[0] <= 1):
        return "deposit"
    return max(ends)[2] if ends else None


def _days(text: str) -> list[str]:
    found = re.findall(_DAY, text)
    return [f"{int(y) + 2000 * (len(y) == 2)}-{int(m):02}-{int(d):02}" for y, m, d in found]


def corrections(question: str) -> list[Json]:
    found: list[Json] = []
    if owner := re.search(
        r"소유자(?:\s*이름)?[는은가이]?\s*(?:\S+\s*(?:아니라|아니고|말고)\s*)?([가-힣]{2,20}?)\s*(?:이에요|예요|입니다|이고|이야|임)",
        question,
    ):
        found += [{"owner": owner[1]}] if not re.search("누구|뭐|맞|아니", owner[1]) else []
    for part in re.split(r"(?=[갑을]구\s*\d)|(?<=[고,])\s+(?=\d+번)|(?=보증금|시세)", question):
        if "?" in part or part.startswith(("보증금", "시세")):
            continue
        rank, kind = re.search(r"(?<![\d,])(\d{1,3})\s*(?:번|순위)", part), re.search(_KINDS, part)
        amounts: list[Money] = [m for m in find_money(part) if not _NOT_THIS.match(part, m.end)]
        section = re.search("[갑을]구", part)
        change: Json = {"amount": amounts[-1].won} if amounts else {}
        change |= {"date": _days(part)[-1]} if _days(part) else {}
        if re.search(r"살아|말소\S*\s*(?:안|않|아니)|안\s*지워", part):
            change["cancelled"] = False
        elif re.search(r"말소(?:됐|된|되었|돼|예요|입니다)|지워|줄이?\s*그어", part):
            change["cancelled"] = True
        missed = rank and kind and re.search("빠졌|있어요|있습니다", part)
        if (change or missed) and (rank or kind or re.search("채권최고액|금액", part)):
            where = {
                "section": section and section[0],
                "rank": rank and rank[1],
                "kind": kind and _FULL_KINDS.get(kind[0], kind[0]),
            }
            found.append({key: value for key, value in where.items() if value} | change)
    return found


def quoted_clauses(question: str) -> list[str]:
    """Clauses given word for word: in quotation marks, or as sentences in a contract's plain style."""
    from housing.lease.reader import MAX_CLAUSES, split_clauses

    quotes = re.findall(r'["“「『]([^"”」』]{8,})["”」』]|[\'‘]([^\'’]{8,})[\'’]', question)
    if quotes:
        return [clause[:2000] for pair in quotes for clause in split_clauses("".join(pair))][:MAX_CLAUSES]
    text = re.sub(_OPENING, "", question, count=1)
    plain = r"(?:(?<!니)다|[함음됨]|할\s?것|불가|금지)"
    ends = list(
        re.finditer(rf"{plain}(?:\.|(?=\s*\n|\s*$|\s+(?:이|이런|위|라는|라고)\s|\s+이거|\s*<-))", text)
    )
    clauses = split_clauses(text[: ends[-1].end()]) if ends else []
    return [clause[:2000] for clause in clauses if len(clause) >= 6 and not re.search(r"요[?.]?$", clause)][
        :MAX_CLAUSES
    ]
