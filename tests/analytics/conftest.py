import sqlite3
import uuid
from contextlib import closing

import pytest

from analytics import registry
from analytics.samples import refresh
from core.settings import Settings
from tests.conftest import TODAY, asker


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """Settings whose samples are generated once. Register nothing here."""
    folder = tmp_path_factory.mktemp("analyst")
    return Settings(home=folder / "home", data_folder=folder / "data", today=TODAY)


@pytest.fixture(scope="session")
def sample_graph(samples):
    from jipsabu import build_graph

    built = build_graph(samples)
    yield built
    built.storage.close()


def talk(graph, *questions):
    """The last answer of a fresh conversation with the analyst."""
    thread = uuid.uuid4().hex
    return [asker(graph)(q, profile="analyst", user_id="u", thread_id=thread) for q in questions][-1]


def plain(settings, name, sql):
    """Rows from sqlite3 itself, past everything under test."""
    database = registry.get(settings, name)
    refresh(database)
    with closing(sqlite3.connect(f"file:{database.location}?mode=ro", uri=True)) as db:
        return db.execute(sql).fetchall()
