"""What a message says about the house under check: amounts, a moving day, corrections and quoted 특약."""

import re

from core.evidence import Json
from core.reasoning import Turn
from korean.money import Money, find_money

_DAY = r"((?:19|20)?\d\d)\s*[년./-]\s*(\d{1,2})\s*[월./-]\s*(\d{1,2})"
_KINDS = r"근저당권?|가압류|압류|가처분|가등기|전세권|임차권|경매|신탁"
_FULL_KINDS = {"근저당": "근저당권", "경매": "경매개시결정"}
_OPENING = (
    r"^(?:(?!(?<!니)다\.)[^\n]){0,60}?(?:요[?.!]+|[?:：]|니다[.!]|요\n)\s*(?=\S)"
    r"|^\W*(?:계약서\s*)?(?:특약\s*(?:사항)?|계약서)(?:에|으로)?\W+"
)
_AMOUNTS = ("deposit", "price", "official_price", "auction_price", "other_deposits")
_NOT_THIS = re.compile(r"\s*(?:[이가]\s*)?(?:아니|말고)")


def stated(turn: Turn) -> Json:
    """What this message says of the house, as arguments for `check_house`."""
    told = turn.route.reading.facts if turn.route and turn.route.reading else []
    facts = {
        said.key: turn.case[said.key] for said in told if said.mode != "denied" and said.key in turn.case
    }
    found = {
        key: facts[key]
        for key in _AMOUNTS
        if 10_000 * (key != "other_deposits") <= facts.get(key, -1) <= 10**13
    }
    days = [facts.get(key, "") for key in ("resident_report", "fixed_date")]
    if all(len(day) == len("YYYY-MM-DD") for day in days):
        found["moved_in"] = max(*days, facts.get("move_in", ""))
    return found | ({"landlord": facts["landlord_name"]} if "landlord_name" in facts else {})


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
