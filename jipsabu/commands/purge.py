"""`jipsabu purge`."""

import click

from jipsabu import options


@click.command()
@options.as_json
def command(as_json: bool) -> None:
    """Erase what is older than JIPSABU_RETENTION_DAYS. A running server does this daily."""
    from graph import build_graph
    from graph.retention import purge

    graph = build_graph()
    erased = purge(graph)
    if as_json:
        options.echo_json(erased)
    elif days := graph.settings.retention_days:
        click.echo(
            f"{days}일이 지난 대화 {erased['conversations']:,}개, 첨부 파일 {erased['files']:,}개, "
            f"그 밖의 기록 {erased['records']:,}건을 지웠습니다."
        )
    else:
        click.echo(
            "보관 기간이 없어 이용자의 데이터는 지우지 않았습니다. JIPSABU_RETENTION_DAYS로 정할 수 있습니다."
        )
