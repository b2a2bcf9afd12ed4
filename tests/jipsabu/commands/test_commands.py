import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from jipsabu.cli import cli


def run(*arguments, **options):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False, **options)


def test_ask_continues_a_session_and_memory_can_be_seen_and_erased():
    assert "2억" in run("ask", "제 예산은 2억이에요", "--user", "u1", "--session", "s").stdout
    answer = json.loads(run("ask", "확정일자가 뭐예요?", "--user", "u1", "--session", "s", "--json").stdout)
    assert answer["status"] == "answered" and answer["sources"]
    shown = json.loads(run("memory", "show", "--user", "u1", "--json").stdout)
    assert [fact["value"] for fact in shown["facts"]] == ["2억 원"]
    assert [session["id"] for session in shown["sessions"]] == ["s"]
    assert "다른 사용자" in run("ask", "안녕하세요", "--session", "s").stderr
    run("memory", "forget", "--user", "u1")
    assert not any(json.loads(run("memory", "show", "--user", "u1", "--json").stdout).values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "비어"),
        (["가" * 9000], "8,000자"),
        (["안녕", "--profile", "x"], "counsellor"),
        (["안녕", "--file", "no.pdf"], "no.pdf"),
    ],
    ids=["empty", "long", "profile", "file"],
)
def test_bad_input_is_one_line_and_a_failing_exit(arguments, cause):
    result = run("ask", *arguments)
    assert result.exit_code == 1 and cause in result.stderr and not result.stdout


def test_chat_goes_on_after_an_error_and_says_how_to_load_the_laws_once():
    result = run("chat", input="/file no.pdf\n확정일자가 뭐예요?\n전입신고는 언제까지 해요?\n")
    assert "no.pdf" in result.stderr
    assert result.stdout.count("## 핵심 요약") == 2 and result.stdout.count("laws sync") == 1


def test_doctor_names_the_reasoner_the_vectors_and_what_is_missing(monkeypatch, settings):
    result = run("doctor")
    assert result.exit_code == 0
    assert all(word in result.stdout for word in ("embedded", "builtin", "laws sync", "JIPSABU_MOLIT_KEY"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    (settings.folder("profiles") / "counsellor.toml").write_text('tools = ["nope"]')
    result = run("doctor")
    assert result.exit_code == 1
    assert "gpt-6-luna" in result.stdout and "nope" in result.stdout and "sk-secret" not in result.stdout


def test_the_log_has_each_turns_figures_and_none_of_its_words(settings):
    run("ask", "자홍색 집의 확정일자는 어디서 받나요? 900101-1234567", "--user", "kim")
    text = (settings.home / "logs" / "jipsabu.log").read_text("utf-8")
    (turn,) = [entry for entry in map(json.loads, text.splitlines()) if entry["event"] == "turn"]
    assert {"ms", "input_tokens", "output_tokens", "retries", "status"} <= turn.keys()
    assert not any(word in text for word in ("자홍색", "1234567", "kim"))


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, encoding="utf-8")


def imported_by(arguments):
    call = f"cli({arguments!a}, standalone_mode=False)"
    code = f"import sys\nfrom jipsabu.cli import cli\n{call}\nprint(*sys.modules)"
    return set(python(code).stdout.splitlines()[-1].split())


def test_help_and_an_embedded_turn_import_nothing_heavy():
    heavy = {"openai", "faiss", "unstructured", "langchain_community", "fastapi", "sqlalchemy", "pdfplumber"}
    assert not imported_by(["--help"]) & {*heavy, "langgraph", "langchain_core", "numpy", "pydantic"}
    used = imported_by(["ask", "확정일자가 뭐예요?"])
    assert "langgraph" in used and not used & heavy


def test_a_users_own_module_that_hides_a_package_is_named(tmp_path):
    (tmp_path / "tools.py").touch()
    assert str(tmp_path / "tools.py") in python("import jipsabu").stderr
