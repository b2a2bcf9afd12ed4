"""`jipsabu ingest`: index files, folders and URLs."""

import click


@click.command("ingest")
@click.argument("sources", nargs=-1, metavar="[PATH or URL]...")
@click.option("--collection", help="housing (the default), regulations, support, or a new name.")
@click.option("--list", "listing", is_flag=True, help="Show what is indexed, and change nothing.")
@click.option("--remove", metavar="NAME", help="Take one document out of the collection.")
def command(sources: tuple[str, ...], collection: str | None, listing: bool, remove: str | None) -> None:
    """Index files, folders and URLs; by default the data folder."""
    from core.settings import Settings
    from ingest import documents

    if bool(sources) + listing + bool(remove) > 1:
        raise click.UsageError("Give files, --list or --remove, one at a time.")
    settings = Settings.load()
    if remove:
        documents.remove(settings, collection or documents.DEFAULT_COLLECTION, remove)
        click.echo("문서를 색인에서 뺐습니다.")
    elif listing:
        lines = [
            f"{name}\t{document['name']}\t{document['problem'] or str(document['pages']) + '쪽'}"
            for name in ([collection] if collection else documents.collections(settings))
            for document in documents.list_documents(settings, name)
        ]
        click.echo("\n".join(lines) or "색인된 문서가 없습니다.")
    else:
        report = documents.ingest(settings, sources, collection, lambda line: click.echo(line, err=True))
        failures = [f"{name}: {problem}" for name, problem in report.failed.items()]
        click.echo("\n".join([*report.notices, *failures, report.summary()]))
        if report == documents.Report():
            click.echo(
                f"색인할 파일이 없습니다. {settings.data_folder}에 파일을 넣거나 경로를 지정해 주세요."
            )
        if failures:
            raise SystemExit(1)
