"""Every test gets a temporary home, a pinned date, no keys and no way off the machine."""

import ipaddress
import os
import socket
from datetime import date

import pytest
from filelock import FileLock

from core.settings import Settings
from tests import needs
from tests.scripted import ScriptedModel

TODAY = date(2026, 12, 25)


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("JIPSABU_", "OPENAI_", "LANGSMITH_"))]:
        if not name.startswith("JIPSABU_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("JIPSABU_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("JIPSABU_DATA_FOLDER", str(tmp_path / "data_folder"))
    monkeypatch.setenv("JIPSABU_TODAY", TODAY.isoformat())
    monkeypatch.chdir(tmp_path)  # Away from a developer's own .env.


@pytest.fixture(autouse=True)
def _loopback_only(request, monkeypatch):
    if request.node.get_closest_marker("downloads"):
        return
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        try:
            local = name in (None, "", "localhost") or ipaddress.ip_address(name).is_loopback
        except ValueError:
            local = False
        assert local, f"a test tried to reach {name}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def settings(_isolated):
    return Settings.load()


@pytest.fixture
def graph(settings):
    from jipsabu import build_graph

    built = build_graph(settings)
    yield built
    built.storage.close()


@pytest.fixture
def turn(graph):
    return graph.turn()


def asker(graph):
    def ask(question, attachments=(), **configurable):
        given = {"question": question, "attachments": list(attachments)}
        return graph.invoke(given, {"configurable": configurable})["answer"]

    return ask


@pytest.fixture
def ask(graph):
    return asker(graph)


@pytest.fixture
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.close()
    assert not scripted.unexpected, f"unscripted model calls: {scripted.unexpected}"


@pytest.fixture
def model_graph(settings, model):
    """A graph whose reasoner is the scripted model. Vectors stay built in."""
    from jipsabu import build_graph

    built = build_graph(settings.model_copy(update={"openai_base_url": model.url, "model_timeout": 20}))
    yield built
    built.storage.close()


@pytest.fixture
def ask_model(model_graph):
    return asker(model_graph)


@pytest.fixture(scope="session")
def shared():
    return needs.shared_data()


@pytest.fixture(scope="session")
def synced_home(shared, tmp_path_factory):
    """A home with the statutes and judgments loaded, made once for all workers. Add no documents to it."""
    from ingest import laws

    base = tmp_path_factory.getbasetemp()
    home = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "synced"
    with FileLock(f"{home}.lock"):
        if not (home / "ready").exists():
            laws.sync(Settings(home=home, today=TODAY), shared)
            (home / "ready").touch()
    return home


@pytest.fixture(scope="session")
def postgres_server():
    from bench import servers

    with servers.postgres(servers.postgres_programs() or needs.missing("needs Postgres's initdb")) as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """A new, empty database."""
    import psycopg

    name = f"test_{os.urandom(6).hex()}"
    with psycopg.connect(postgres_server.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres_server.url(name)
