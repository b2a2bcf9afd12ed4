"""`jipsabu search`: passages or articles for a query, with no answer around them."""

import json
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from core.evidence import Evidence
    from core.settings import Settings


def _find(
    settings: "Settings", query: str, laws: bool, collection: str | None, top_k: int
) -> list["Evidence"]:
    if laws:
        from ingest.law_search import search

        return search(settings, query, top_k)
    from ingest import documents

    found = documents.find(settings, query, collection, top_k)
    if not found.evidence and not documents.list_documents(settings, collection):
        found.notices.append("이 문서 모음에는 문서가 없습니다. `jipsabu ingest`로 먼저 넣어 주세요.")
    for notice in found.notices:
        click.echo(notice, err=True)
    return found.evidence


@click.command("search")
@click.argument("text", required=False)
@click.option("--laws", is_flag=True, help="Search the statutes instead of documents.")
@click.option("--collection", help="The document collection; housing by default.")
@click.option("--top-k", type=click.IntRange(1, 100), default=5, show_default=True)
@click.option("--json", "compact", is_flag=True, help="Print the list on one line instead of indented.")
def command(text: str | None, laws: bool, collection: str | None, top_k: int, compact: bool) -> None:
    """Print a JSON list of sources. With no TEXT: a query per input line, a list per output line."""
    from core.errors import InputError
    from core.settings import MAX_QUESTION_CHARS, Settings

    if laws and collection:
        raise click.UsageError("Give --laws or --collection, not both.")
    if text is not None and not text.strip():
        raise InputError("검색어가 비어 있습니다. 찾을 말을 입력해 주세요.")
    settings = Settings.load()
    for line in sys.stdin if text is None else [text]:
        # A blank line still gets its list, so that output lines match input lines.
        query = line.strip().lstrip("\ufeff")
        if len(query) > MAX_QUESTION_CHARS:
            raise InputError(f"검색어는 {MAX_QUESTION_CHARS:,}자 이하로 입력해 주세요.")
        found = _find(settings, query, laws, collection, top_k) if query else []
        sources = [{**evidence.source(), "text": evidence.text} for evidence in found]
        click.echo(json.dumps(sources, ensure_ascii=False, indent=None if compact or text is None else 2))
