"""`jipsabu desk`."""

from typing import TYPE_CHECKING

import click

from jipsabu import options

if TYPE_CHECKING:
    from core.tickets import Ticket

_SPEAKERS = {"user": "이용자", "bot": "집사부", "operator": "담당자"}


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Answer the conversations that were handed to a person."""
    if context.invoked_subcommand is None:
        context.invoke(inbox)


@command.command("list")
@click.option("--closed", is_flag=True, help="List closed tickets instead.")
@click.option("--page", default=1, type=click.IntRange(1, 10**6), help="Which 200 to list.")
@options.as_json
def inbox(closed: bool, page: int, as_json: bool) -> None:
    """List open tickets, the most urgent first."""
    from graph import build_graph, desk

    found = desk.inbox(build_graph(), closed, page)
    if as_json:
        options.echo_json([ticket.model_dump(exclude={"transcript"}) for ticket in found])
    else:
        click.echo("\n".join(map(_heading, found)) or "문의가 없습니다.")
    if len(found) == desk.PAGE:
        click.echo(f"다음 문의를 보려면 --page {page + 1}", err=True)


@command.command()
@click.argument("ticket")
@options.as_json
def show(ticket: str, as_json: bool) -> None:
    """Show a ticket with its transcript."""
    from graph import build_graph, desk
    from jipsabu.terminal import harmless

    graph = build_graph()
    found = desk.ticket(graph, ticket)
    if as_json:
        options.echo_json(found.model_dump())
        return
    click.echo(_heading(found))
    for line in found.transcript:
        # Indented, so that nobody's text can pass for another speaker's line.
        click.echo(f"\n[{_SPEAKERS[line.role]}] " + harmless(line.text).replace("\n", "\n    "))
    for file in desk.files(graph, ticket):
        click.echo("\n[첨부] " + harmless("\n".join([file.name, *file.pages])).replace("\n", "\n    "))


@command.command()
@click.argument("ticket")
@click.argument("text")
def reply(ticket: str, text: str) -> None:
    """Send a reply into the ticket's conversation."""
    from graph import build_graph, desk

    found = desk.reply(build_graph(), ticket, text)
    click.echo(f"답변을 보냈습니다. 상담을 마치려면: jipsabu desk close {found.id}")


@command.command()
@click.argument("ticket")
@click.argument("text", default="")
def close(ticket: str, text: str) -> None:
    """Close a ticket, so that the bot answers again. TEXT is sent first as a last reply."""
    from graph import build_graph, desk

    click.echo(f"문의 {desk.close(build_graph(), ticket, text).id}번을 종료했습니다.")


def _heading(ticket: "Ticket") -> str:
    opened = ticket.opened[:16].replace("T", " ")
    facts = f"{ticket.intent} · {ticket.reason_label} · 답변 {ticket.replies}건"
    return f"{ticket.id}  [{ticket.urgency_label}]  {opened}  {facts}\n    {ticket.summary}"
