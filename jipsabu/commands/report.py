"""`jipsabu report`: a profile's daily questions, run in order, as one HTML file."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--output", "-o", type=click.Path(path_type=Path, dir_okay=False), help="Default: report-DATE.html."
)
@click.option("--profile", default="analyst", show_default=True, help="Whose daily questions to run.")
def command(output: Path | None, profile: str) -> None:
    """Run the daily questions and write one HTML report. Exits with 1 if any goes unanswered."""
    from core.errors import InputError
    from jipsabu import build_graph, daily_report

    graph = build_graph()
    output = output or Path(f"report-{graph.settings.now().date()}.html")
    if not output.parent.is_dir():
        raise InputError(f"{output.parent} 폴더가 없습니다. --output에 있는 폴더의 경로를 지정해 주세요.")
    answers = []
    for question, answer in daily_report.run(graph, profile):
        click.echo(f"[{answer['status']}] {question}", err=True)
        answers.append((question, answer))
    try:
        output.write_text(daily_report.render(answers, graph.settings.now()), "utf-8")
    except OSError as error:
        raise InputError(
            f"{output}에 쓸 수 없습니다({error.strerror}). 다른 경로를 지정해 주세요."
        ) from error
    click.echo(output)
    if any(answer["status"] != "answered" for _, answer in answers):
        raise click.ClickException("답하지 못한 질문이 있습니다. 보고서에서 해당 항목을 확인해 주세요.")
