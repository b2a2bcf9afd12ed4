"""Small invented statutes in the mirror's format, and graphs over the real ones."""

import pytest

from tests.conftest import asker


def statute_markdown(name, effective, articles, promulgated="2020-01-01", extra=""):
    head = f"---\n제목: {name}\n법령MST: 1\n공포일자: {promulgated}\n시행일자: {effective}\n{extra}---\n"
    body = "".join(f"\n##### {heading}\n\n{text}\n" for heading, text in articles.items())
    return f"{head}\n# {name}\n{body}\n## 부칙\n\n##### 제1조 (시행일)\n\n공포한 날부터 시행한다.\n"


@pytest.fixture
def markdown():
    return statute_markdown


@pytest.fixture
def write_law(tmp_path):
    """Writes a statute under `tmp_path/source` and returns that folder."""

    def write(path, *args, **kwargs):
        file = tmp_path / "source" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(statute_markdown(*args, **kwargs), "utf-8")
        return tmp_path / "source"

    return write


@pytest.fixture
def synced(settings, synced_home):
    return settings.model_copy(update={"home": synced_home})


@pytest.fixture
def ask_synced(settings, synced_home):
    """Asks in a home of its own, which shares only the law store."""
    from jipsabu import build_graph

    (settings.folder("laws") / "laws.sqlite").hardlink_to(synced_home / "laws" / "laws.sqlite")
    graph = build_graph(settings)
    yield asker(graph)
    graph.storage.close()
