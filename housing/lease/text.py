"""A lease's text made regular, and cut into its body and its 특약."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

DAY = r"(?<!\d)((?:19|20)\d\d|[23]\d)\s*[년./-]\s*(\d{1,2})\s*[월./-]\s*(\d{1,2})(?!\d)\s*[일.]?"
_RUN_ON = 160
"""A printed line is never this long, so its breaks were lost."""
_OPENS_LINE = re.compile(
    r"(?<=\S) ?(?=(?<![\d.])(?<!\d\. )(?:\d\. ?)?특 ?약 ?사 ?항(?![은을에의이과도])"
    r"|소 ?재 ?지|제 ?\d+ ?조 ?\("
    r"|임 ?[대차] ?인 ?(?::|성 ?명|주 ?소)|(?:본|이|위) ?계약을 ?증명)|(?<=[가-힣.]) (?=[-•*] [가-힣])"
)
_SPECIAL = re.compile(
    r"^\W{0,4}(?:제?\s*(\d{1,2})\s*[조.)]\s*\W?)?(?:기타\s*및\s*)?(?:특\s*약|특\s*별\s*약\s*정)"
    r"(?:\s*[사조]\s*[항건])?\s*(?:[\]】>):]+|$|(?=1[.)]|[①•·*-])|(?<=항 )(?=[가-힣]{2,}))",
    re.MULTILINE,
)
_CLOSING = re.compile(
    r"^\W*(?:(?:본|이|위)\s*계약을\s*증명"
    r"|(?:본|이|위)\s*계약[^\n]{0,60}(?:서명|기명|날인)[^\n]{0,40}(?:보관|[,후]|하고)"
    r"|이\s*하\s*여\s*백|임대인부담 \(|임대인$|(?:개업)?공인중개사\s*(?::|$|사무소)"
    rf"|(?:계약일자?|작성일)?[\s:]*{DAY}\s*$"
    r"|(?:임\s*[대차]\s*인|집주인|세입자)\s*(?:\([갑을]\))?\s*(?::|성\s*명|주\s*소|\S+\s*\((?:인|서명)\)))"
    r"|^[\[【<][가-힣 ]{2,12}[\]】>]$",
    re.MULTILINE,
)
_MARKER = re.compile(
    r"(?:\d{1,2}\s*[.)](?!\d)|\(\d{1,2}\)|[①-⑳]|[가나다라마바사아자차][.)](?=\s*\S)"
    r"|[-*•·▪■○●◦ㅇŸ\uf000-\uf8ff](?=\s)|[-•▪■○●◦Ÿ\uf000-\uf8ff])\s*"
)


@dataclass(frozen=True)
class Parts:
    text: str
    body: str
    """All but the 특약."""
    before: str
    """What precedes the 특약."""
    clauses: list[str] | None
    """None if there is no such heading."""


def to_day(parts: Sequence[str]) -> date | None:
    """From the groups of `DAY`."""
    year, month, day = map(int, parts)
    try:
        return date(year if year > 99 else 2000 + year, month, day)
    except ValueError:
        return None


def respelled(text: str) -> str:
    """Coarse scans lose the difference between ㅇ and ㅁ, and between a comma and a point."""
    text = re.sub(r"(?<![가-힣])[임밍멈밈]([대차])[인민]", r"임\1인", text)
    text = re.sub(r"[임밍멈밈]대차", "임대차", re.sub(r"[계게][약막](?=[서금 ])", "계약", text))
    return re.sub(r"(?<=[₩\\])\d{1,3}(?:[.,]\d{3})+", lambda figure: figure[0].replace(".", ","), text)


def has_special_terms(text: str) -> bool:
    return bool(_SPECIAL.search(_plain(text)))


def divide(text: str) -> Parts:
    # Patterns that open a line would cross a long run of blank ones once for each.
    text = re.sub(r"\n\s*\n", "\n\n", _plain(text))
    # The standard form ends in advice and a blank notice, whose figures are not the parties'.
    text = re.split(r"(?m)^\W?별지\s*\d\W?$", text)[0]
    if not (heading := _SPECIAL.search(text)):
        return Parts(text, text, text, None)
    before, rest = text[: heading.start()], text[heading.end() :]
    closing = _CLOSING.search(rest)
    end = min(closing.start() if closing else len(rest), _next_section(rest, heading[1]))
    clauses = split_clauses(rest[:end])
    if other := re.search(r"(?m)^※ ?기타([\s\S]*?)^임 ?대 ?인(?![은이의과에])", rest[end:]):
        clauses += split_clauses(other[1])
    return Parts(text, f"{before}\n{rest[end:]}", before, clauses)


def _next_section(rest: str, number: str | None) -> int:
    """Where the section after a numbered 특약 begins. The 특약's own list may reach that number too."""
    for found in re.finditer(
        rf"(?m)^(제\s*)?{int(number) + 1}\s*[조.)](?!\d)(.*)" if number else "$^.", rest
    ):
        counted_up = re.search(rf"(?m)^{number}\s*[.)]", rest[: found.start()])
        if found[1] or not counted_up or not re.search(r"[다함음됨가지.]$|.{20}", found[2]):
            return found.start()
    return len(rest)


def split_clauses(text: str) -> list[str]:
    """By number or bullet where there are any, else by sentence-final line ends."""
    text = re.sub(r"(?<=[다함음됨임]\.)[ \t]+(?=\d{1,2}[.)]\s?[가-힣]|[①-⑳])", "\n", text)
    lines = [item.strip() for line in text.splitlines() for item in _items(line)]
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
    return [unwrap(clause) for clause in clauses]


def _items(line: str) -> list[str]:
    """A numbered line that has run on into the next numbers."""
    items = [line]
    while (number := re.match(r"\s*(\d{1,2})([.)])", items[-1])) and (
        found := re.search(rf"(?<![\d.]\d\.) (?={int(number[1]) + 1}\{number[2]} ?[가-힣])", items[-1])
    ):
        items[-1:] = items[-1][: found.start()], items[-1][found.end() :]
    return items


def _plain(text: str) -> str:
    text = "".join(
        c if "①" <= c <= "⑳" else unicodedata.normalize("NFKC", c) for c in unicodedata.normalize("NFC", text)
    )
    text = re.sub(r"[\u200b-\u200f\u2060\ufeff\u00ad]", "", text.replace("<br>", "\n"))
    lines = (" ".join(re.sub(r"[|_]", " ", line).split()) for line in text.splitlines())
    text = "\n".join(_OPENS_LINE.sub("\n", line) if len(line) > _RUN_ON else line for line in lines)
    text = re.sub(r"(?m)^임\n([대차])\n인$", r"임\1인", text)
    text = re.sub(r"(?m)^ *-? *\d{0,2} */ *\d{1,2} *-? *$|^ *- *\d{1,2} *- *$", "", text)
    text = re.sub(
        r"(?<=\S)[ \t]+(?=[\[【<]\s*특\s*약|제\d+조\s?\([가-힣]|Ÿ|※\s*기타|본 계약을 증명)", "\n", text
    )
    return "\n".join(line.strip() for line in text.splitlines())


def unwrap(text: str) -> str:
    """A PDF breaks lines inside words too: keep a space only after what can end a word."""
    return " ".join(
        re.sub(
            r"(?<=[가-힣])(?<![은는이가을를에의로고며와과서도만면지할한된될게등및후시때])\n(?=[가-힣])",
            "",
            text,
        ).split()
    )
