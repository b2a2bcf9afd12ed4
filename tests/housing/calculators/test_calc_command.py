import json

import pytest
from click.testing import CliRunner

from jipsabu.cli import cli


def calc(*words):
    return CliRunner().invoke(cli, ["calc", *words])


def test_it_lists_calculators_and_their_arguments():
    assert {"brokerage", "severance", "letter"} <= {line.split()[0] for line in calc().output.splitlines()}
    assert "monthly_rent=integer" in calc("brokerage").output


@pytest.mark.parametrize(
    "facts", ["deposit=1000만 monthly_rent=50만", "--deposit 10000000 --monthly-rent=500,000"]
)
def test_facts_in_either_form(facts):
    assert json.loads(calc("brokerage", *facts.split(), "--json").stdout)["results"]["max_fee"] == 240_000


def test_it_saves_the_calendar(tmp_path):
    assert (
        "2026년 12월 27일" in calc("renewal", "lease_end=2027-02-28", "--save", str(tmp_path / "out")).output
    )
    assert b"DTSTART;VALUE=DATE:20261227" in next((tmp_path / "out").glob("*.ics")).read_bytes()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nothing", "Choose from"),
        ("brokerage 3억", "KEY=VALUE"),
        ("brokerage depost=1억", "Keys:"),
        ("small_deposit deposit=1억", "region="),
        ("renewal lease_end=2027-02-30", "달력에 없는"),
    ],
)
def test_bad_input_names_the_cause(words, cause):
    result = calc(*words.split())
    assert result.exit_code != 0
    assert cause in result.output


def test_rules_fails_while_an_added_row_is_faulty(settings):
    assert calc("rules").exit_code == 0
    (settings.folder("rules") / "rate.toml").write_text("[[base_rate]]\npercent = 4\n")
    result = calc("rules")
    assert result.exit_code == 1
    assert "rate.toml" in result.output
