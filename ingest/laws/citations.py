"""Finds the articles and the judgments that a text cites."""

import re
from dataclasses import dataclass

from ingest.laws import names
from ingest.laws.texts import annex_label, article_label

# "제7조의 5% 상한" and "제7조의 2항" are about 제7조; "3조 원" is money.
_REFERENCE = re.compile(
    r"(?P<addendum>부칙\s?)?(?:(?P<formal>제)\s?|(?<![\d.,]))(?P<number>\d{1,4})\s?조"
    r"(?![건항치합정사])(?!\s?원(?![칙문래]))"
    r"(?:\s?의(?:(?P<branch>\d{1,3})|\s(?P<loose>\d{1,2})(?!\s?[년기회분일주만억배차번가]))"
    r"(?![\d%항호]|[.,]\d{3}|개월|퍼센트|프로))?"
    r"|(?<![가-힣])\[?(?P<annex>별표)(?:\s?제?(?P<annex_number>\d{1,2})(?!\d)호?(?:의(?P<annex_branch>\d))?)?\]?"
)
_DETAIL = r"제?\s?\d+\s?[항호](?:의\d)?|[①-⑳]|[가-하]목|본문|단서|전단|후단|각\s?호|\([^()]{0,40}\)"
_LIST_GAP = re.compile(rf"(?:{_DETAIL}|[\s,·ㆍ/~*]|및|또는|내지|부터|까지|그리고|이랑|하고|이나|[와과랑나])*")
_BEFORE_ARTICLE = re.compile(r"(?:[\s*]|\([^()]{0,90}\))*(?:의|상의?|에서|중|에)?[\s*(]*$")
_KIND = re.compile(r"(?:의?\s?(시행령|시행규칙))$")
_BRACKETED = re.compile(r"[「『｢<〈\"“'‘]([^「」『』｢｣<>〈〉\"“”'‘’]{2,60})[」』｣>〉\"”'’]$")
_SAME_LAW = re.compile(r"(?<![가-힣])(?:(?:같은|동|이|위|해당|그|본)\s?(?:법률?|영|령|규칙)|법|영|같은|동)$")
_LAW_ENDING = re.compile(r"(?:법|법률|[가-힣]규칙|조례|시행령|특례령)$")
_ORDINARY_WORD = re.compile(r"(?:방|불|위|합|적|편|계산|대처|해결|사용|관련|무슨|어느|현행)법$|^법률$")
_DEPENDENT = re.compile(r"(?:특별|특례|보호|기본|관리|지원|방지|보장)법$")
_LONG_NAME = re.compile(r"(?:[가-힣]+ )?[가-힣]+(?: 등)?(?:에 관한|[을를] 위한) (?:법률|특별법|특례법|규칙)$")
_COUNTRY = re.compile(r"(?:일본|독일|미국|중국|프랑스|영국|대만|스위스|베트남|북한)\s$")
_CASE = re.compile(
    r"(?<![\d.])(?!\d+[나도]\s)((?:19|20)\d\d|[4-9]\d)\s?"  # In 2000나 3000 the letter is a particle.
    r"(다카|카기|가합|가단|가소|구합|헌[가나다라마바]|[다마두누도나그므스])\s?(\d{1,7})"
    r"(?![\d,]*\s?[년월일원만억천층개%])((?:,\s?\d{2,7}(?![\d.가-힣]))*)"
)
_INTERPRETATION = re.compile(r"(?<![\d-])\d\d-\d{4}(?![\d-])")
_REACH = 160


@dataclass(frozen=True)
class Citation:
    law: str | None
    """The official name; as written when the law is unknown; None when the text names none."""
    article: str
    start: int
    end: int


def find_citations(text: str) -> list[Citation]:
    """Every cited article and 별표, in order. A span starts at the law's name when that is there."""
    found: list[Citation] = []
    last_law: str | None = None
    for match in _REFERENCE.finditer(text):
        offset = max(found[-1].end if found else 0, match.start() - _REACH)
        before = text[offset : match.start()]
        start = match.start()
        # Looking further back for a name made a long run of nameless citations slow.
        since = found[-3].end if len(found) > 2 else 0
        if found and found[-1].end == offset and _LIST_GAP.fullmatch(before):
            law = found[-1].law
        elif named := _law_at_end(before, last_law or _last_named(text[since:start])):
            law, start = named[0], offset + named[1]
        elif match["formal"] or match["branch"] or match["annex_number"]:
            law = None
        else:
            continue
        last_law = law or last_law
        found.append(Citation(law, _label(match), start, match.end()))
    return found


def named_laws(text: str) -> list[str]:
    """The laws that a text names, with or without an article, known or not."""
    endings = re.finditer(r"(?:법률|법|규칙)[」』]?(?:\s?시행령|\s?시행규칙)?(?![원정무인적률])", text)
    found = (_law_at_end(text[max(0, m.end() - _REACH) : m.end()], None) for m in endings)
    return list(dict.fromkeys(named[0] for named in found if named and named[0]))


def find_case_numbers(text: str) -> list[str]:
    """사건번호 such as 2021다283834, and the 안건번호 of a 해석례 in a text that speaks of one."""
    numbers = [
        f"{year}{kind}{serial}"
        for year, kind, first, joined in _CASE.findall(text)
        for serial in [first, *re.findall(r"\d+", joined)]
    ]
    if re.search("해석|법제처|안건", text):
        numbers += _INTERPRETATION.findall(text)
    return list(dict.fromkeys(numbers))


def _label(match: re.Match[str]) -> str:
    if match["annex"]:
        return annex_label(match["annex_number"], match["annex_branch"])
    label = article_label(match["number"], match["branch"] or match["loose"])
    return f"부칙 {label}" if match["addendum"] else label


def _last_named(text: str) -> str | None:
    """What 같은 법 means when the law was named without an article."""
    if not re.search(r"(?:같은|동)\s?법|시행령|시행규칙", text[-20:]):
        return None
    return next(reversed(named_laws(text[-_REACH * 2 :])), None)


def _law_at_end(before: str, last_law: str | None) -> tuple[str | None, int] | None:
    """The law whose name ends `before`, and where that name starts."""
    gap = _BEFORE_ARTICLE.search(before)
    head = before[: gap.start()] if gap else before
    suffix = _KIND.search(head)
    kind = suffix[1] if suffix else ""
    if suffix:
        head = head[: suffix.start()].rstrip()
    if (bracketed := _BRACKETED.search(head)) and _LAW_ENDING.search(bracketed[1].strip()):
        return names.official(f"{bracketed[1]} {kind}"), bracketed.start()
    if same := _SAME_LAW.search(head):
        if known := _known_name(head):  # "주택임대차보호 법"
            return f"{known[0]} {kind}".strip(), known[1]
        kind = kind or {"영": "시행령", "령": "시행령", "칙": "시행규칙"}.get(head[-1], "")
        if last_law is None or (head.endswith("규칙") and last_law.endswith("규칙")):
            return last_law, same.start()
        return f"{names.split(last_law)[0]} {kind}".strip(), same.start()
    if named := _known_name(head) or _unknown_name(head):
        if country := _COUNTRY.search(head[: named[1]]):
            return f"{country[0]}{named[0]}", country.start()
        return f"{named[0]} {kind}".strip(), named[1]
    if suffix:
        return (f"{names.split(last_law)[0]} {kind}" if last_law else None), suffix.start(1)
    return None


def _known_name(head: str) -> tuple[str, int] | None:
    if not head.endswith(("법", "률", "칙")):
        return None
    for start in range(max(0, len(head) - 50), len(head) - 1):
        previous = head[start - 1 : start] if start else ""
        # People leave out the space after a particle, but 난민법 and 청년주택법 are other names.
        begins_word = not "가" <= previous <= "힣" or previous in "는은데서고럼랑과와"
        if begins_word and not head[start].isspace() and head[start] not in "「『ㆍ·":
            name = names.known().get(names.squash(head[start:]))
            if name:
                return name, start
    return None


def _unknown_name(head: str) -> tuple[str, int] | None:
    if long_name := _LONG_NAME.search(head):
        return long_name[0], long_name.start()
    words = list(re.finditer(r"[가-힣]+", head))
    if not words or words[-1].end() != len(head):
        return None
    last = words[-1][0]
    if not _LAW_ENDING.search(last) or _ORDINARY_WORD.search(last) or len(last) < 2:
        return None
    start = words[-2 if _DEPENDENT.fullmatch(last) and len(words) > 1 else -1].start()
    return head[start:], start
