"""The model's path against a scripted server. This proves wiring, not any model's SQL."""

import numpy as np

from analytics import choice, registry
from tests.analytics.conftest import plain, talk
from tests.scripted import PASS, calls, routed

SQL = "SELECT protocol AS 방식, COUNT(*) AS 개수 FROM interfaces GROUP BY 1 ORDER BY 1"


def query(sql, form="table"):
    return "query_database", {"database": "interface_log", "sql": sql, "form": form}


def test_the_model_reads_the_catalogue_and_repairs_its_sql(model, model_graph, settings):
    model.on("classify", routed(("describe_database", {"question": "연동 방식별 인터페이스 수"})))
    model.on("compose", calls(query(SQL.replace("protocol", "kind"))), calls(query(SQL, "pie")))
    model.on("compose", "REST 방식이 3개로 가장 많습니다.").on("judge", PASS)
    answer = talk(model_graph, "방식마다 몇 개씩인지 원그래프로")
    first, second, _ = model.prompts("compose")
    assert "interfaces(interface_id TEXT" in first and "오류율" in first and "FactInternetSales" not in first
    assert "no such column: kind" in second
    assert (answer["reasoner"], answer["sql"], answer["chart"]["mark"]["type"]) == ("model", SQL, "arc")
    assert answer["table"]["rows"] == [list(row) for row in plain(settings, "interface_log", SQL)]


def test_with_no_keyword_the_model_chooses_from_the_list(model, model_graph):
    model.on("classify", routed(("describe_database", {"question": "요즘 괜찮아?"})))
    model.on("compose", calls(("describe_database", {"database": "sales"})), calls(query("SELECT 7")))
    model.on("compose", "결과는 7입니다.").on("judge", PASS)
    talk(model_graph, "요즘 괜찮아?")
    listed, described, _ = model.prompts("compose")
    assert all(name in listed for name in registry.SAMPLES) and "FactResellerSales" not in listed
    assert "FactResellerSales" in described and "Other databases" in described


def test_vectors_choose_where_they_are_configured(settings, monkeypatch):
    class Meanings:
        knows_meaning = True

        def embed(self, texts):
            return np.array([[float("CPU" in text or "버벅" in text)] for text in texts])

    monkeypatch.setattr("ingest.documents.embeddings.embedder", lambda _: Meanings())
    known = registry.databases(settings)
    assert choice.by_meaning(settings, "버벅거려", known) is None
    configured = settings.model_copy(update={"embeddings": "any"})
    assert choice.by_meaning(configured, "버벅거려", known).name == "server_log"
    assert choice.by_meaning(configured, "글쎄", known) is None


def test_only_related_turns_reach_the_model_five_at_most(model, model_graph):
    questions = [f"물음{letter}" for letter in "ABCDEFGHI"]
    for letter, question in zip("ABCDEFGHI", questions, strict=True):
        model.on("classify", routed(query(f"SELECT '{letter}' AS 쿼리{letter}"), follows=letter not in "AH"))
        model.on("compose", f"{question[::-1]} 결과입니다.").on("judge", PASS)
    talk(model_graph, *questions)

    def carried(prompt):
        return "".join(question[-1] for question in questions if question in prompt)

    composed = model.prompts("compose")
    assert [carried(prompt) for prompt in composed[4:]] == ["ABCDE", "ABCDEF", "BCDEFG", "H", "HI"]
    assert "쿼리F" in composed[6] and "쿼리G" not in composed[7]
    assert carried(model.prompts("classify")[-1]) == "HI"
