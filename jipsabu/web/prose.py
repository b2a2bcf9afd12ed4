"""An answer's Markdown as safe HTML, in the parts that the page sets apart."""

import re
from dataclasses import dataclass

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

from analytics.display import SHOWN_COLUMNS
from core import phones
from core.answer import Answer
from jipsabu.offers import around_choices, bare

_STRONG = re.compile(r"\*\*(?=\S)([^*\n\\`\[\]]+?)(?<=\S)\*\*")
_SOURCES = re.compile(r"## 출처(?:\n- .*)+")
_AMOUNT = re.compile(r"(?:\d{1,4}억 )?\d{1,4}(?:[,.]\d{1,3}){0,2}[만억] 원")
_SENTENCE_LINE = re.compile(r"(?<=\.)\n(?=[가-힣])")
_EMPTY_SUBSECTION = re.compile(r"^### .*(?=\s*(?:\Z|^#{2,3} ))", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^## .*(?=\s*(?:\Z|^## ))", re.MULTILINE)
_PHONE = re.compile(r"tel:\d{3,12}")
_PHONE_TAG = re.compile(r'(<a href="tel:\d+")[^>]*')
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
        url_schemes={"http", "https", "tel"},
        attribute_filter=_without_dial_codes,
        url_relative="deny",
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    # A call needs no new tab.
    return with_whole_amounts(Markup(_PHONE_TAG.sub(r"\1", cleaned)))


def _without_dial_codes(_tag: str, _name: str, value: str) -> str | None:
    return None if value.lower().startswith("tel:") and not _PHONE.fullmatch(value) else value


def with_phone_links(text: str) -> Markup:
    """For a notice, which is plain text but for its helplines."""
    return Markup(phones.LINK.sub(r'<a href="tel:\2">\1</a>', str(escape(text))))


def with_whole_amounts(html: Markup) -> Markup:
    """Keeps `1억 280만 원` on one line, since either half reads as another amount."""
    return Markup(_AMOUNT.sub(r'<span class="amount-word">\g<0></span>', str(html)))


@dataclass(frozen=True)
class Parts:
    lead: Markup
    """The first section, which cards and charts follow."""
    is_summary: bool
    lists_choices: bool
    """Whether a list of the choices stood between `lead` and `rest`. It is in neither."""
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
    labels = [choice.label for choice in answer.choices]
    if listing := around_choices(lead, labels):
        lead, rest = listing[0], [f"{listing[1]}\n\n", *rest]
    else:
        rest = ["\n\n".join(around_choices(part, labels) or [part]) + "\n\n" for part in rest]
    follow_up = rest.pop() if rest and rest[-1].startswith(_FOLLOW_UP) else ""
    is_summary = lead.startswith("## ")
    on_cards = {" ".join(one.warnings) for one in answer.calculations if not answer.report}
    return Parts(
        lead=to_html(_SENTENCE_LINE.sub("\n\n", lead) if is_summary else lead),
        is_summary=is_summary,
        lists_choices=listing is not None,
        rest=to_html("".join(rest).strip()),
        follow_up=to_html(follow_up),
        notices=[notice for notice in notices if phones.unlinked(notice) not in on_cards],
        closing=to_html("\n\n".join(closing)),
    )


def _without_cards(text: str, answer: Answer) -> str:
    """Drops only lines that a card shows word for word, and the table that has the result's own columns."""
    shown = [line for one in answer.calculations for line in one.working if not answer.report]
    shown += [line for one in answer.downloads if one.format == "docx" for line in one.text.splitlines()]
    shown += [action.text for action in answer.actions]
    on_cards = set(map(bare, shown))
    header = bare("|".join(["", *answer.table.columns[:SHOWN_COLUMNS], ""])) if answer.table else ()
    kept, in_table = list[str](), False
    for line in text.splitlines():
        in_table = line.startswith("|") and (in_table or bare(line).startswith(header))
        if not in_table and not (line.strip() and bare(line) in on_cards):
            kept.append(line)
    return _EMPTY_SECTION.sub("", _EMPTY_SUBSECTION.sub("", "\n".join(kept)))
