"""An answer's Markdown as safe HTML, in the parts that the page sets apart."""

import re
from dataclasses import dataclass

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from analytics.display import SHOWN_COLUMNS
from core.answer import Answer

_STRONG = re.compile(r"\*\*(?=\S)([^*\n\\`\[\]]+?)(?<=\S)\*\*")
_SOURCES = re.compile(r"## 출처(?:\n- .*)+")
_AMOUNT = re.compile(r"(?:\d{1,4}억 )?\d{1,4}(?:[,.]\d{1,3}){0,2}[만억] 원")
_SENTENCE_LINE = re.compile(r"(?<=\.)\n(?=[가-힣])")
_EMPTY_SUBSECTION = re.compile(r"^### .*(?=\s*(?:\Z|^#{2,3} ))", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^## .*(?=\s*(?:\Z|^## ))", re.MULTILINE)
_FOLLOW_UP = "## 추가 확인"
_HEADING = re.compile(r"^(?=## )", re.MULTILINE)


def _strong(state: StateInline, silent: bool) -> bool:
    """CommonMark will not close bold between punctuation and a particle, as in `**5%**입니다`."""
    match = _STRONG.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("strong_open", "strong", 1)
        state.push("text", "", 0).content = match[1]
        state.push("strong_close", "strong", -1)
    if match:
        state.pos = match.end()
    return bool(match)


_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_parser.disable(["image", "reference", "lheading", "code"])
_parser.inline.ruler.before("emphasis", "korean_strong", _strong)


def to_html(text: str) -> Markup:
    """HTML in the text stays text, and there are no images."""
    cleaned = nh3.clean(
        _parser.render(text),
        tags=nh3.ALLOWED_TAGS - {"img", "area", "map"},
        attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
        url_schemes={"http", "https"},
        url_relative="deny",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return with_whole_amounts(Markup(cleaned))


def with_whole_amounts(html: Markup) -> Markup:
    """Keeps `1억 280만 원` on one line, since either half reads as another amount."""
    return Markup(_AMOUNT.sub(r'<span class="amount-word">\g<0></span>', str(html)))


@dataclass(frozen=True)
class Parts:
    lead: Markup
    """The first section, which cards and charts follow."""
    is_summary: bool
    rest: Markup
    follow_up: Markup
    """The last section, if it asks for more. It stays in view when the rest is folded away."""
    notices: list[str]
    closing: Markup
    """What comes after the sources and notices, such as the offer of a person."""


def split(answer: Answer) -> Parts:
    """The text must stand alone in a terminal, so it says again what the page shows as cards and sources."""
    body, closing, notices = list[str](), list[str](), list[str]()
    into = body
    for block in answer.text.split("\n\n"):
        if block.startswith("※ "):
            notices.append(block.removeprefix("※ "))
        elif not _SOURCES.fullmatch(block):
            into.append(block)
            continue
        into = closing
    text = _without_cards("\n\n".join(body), answer)
    lead, *rest = [part for part in _HEADING.split(text) if part.strip()] or [""]
    follow_up = rest.pop() if rest and rest[-1].startswith(_FOLLOW_UP) else ""
    is_summary = lead.startswith("## ")
    on_cards = {" ".join(one.warnings) for one in answer.calculations if not answer.report}
    return Parts(
        lead=to_html(_SENTENCE_LINE.sub("\n\n", lead) if is_summary else lead),
        is_summary=is_summary,
        rest=to_html("".join(rest)),
        follow_up=to_html(follow_up),
        notices=[notice for notice in notices if notice not in on_cards],
        closing=to_html("\n\n".join(closing)),
    )


def _bare(line: str) -> str:
    return re.sub(r"[*\\\s]", "", re.sub(r"^(?:[->]\s*)+", "", line))


def _without_cards(text: str, answer: Answer) -> str:
    """Drops only lines that a card shows word for word, and the table that has the result's own columns."""
    shown = [line for one in answer.calculations for line in one.working if not answer.report]
    shown += [line for one in answer.downloads if one.format == "docx" for line in one.text.splitlines()]
    bare = set(map(_bare, shown))
    header = _bare("|".join(["", *answer.table.columns[:SHOWN_COLUMNS], ""])) if answer.table else ()
    kept, in_table = list[str](), False
    for line in text.splitlines():
        in_table = line.startswith("|") and (in_table or _bare(line).startswith(header))
        if not in_table and not (line.strip() and _bare(line) in bare):
            kept.append(line)
    return _EMPTY_SECTION.sub("", _EMPTY_SUBSECTION.sub("", "\n".join(kept)))
