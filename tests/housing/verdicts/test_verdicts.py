"""Each subject's cases are in the TOML file of its name."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as limits
from hypothesis import strategies as st

from core.case import Value
from core.wordlists import shipped
from housing import rules, verdicts
from housing.case.facts import declared
from housing.verdicts.applying import apply
from housing.verdicts.engine import decide
from ingest.guides import library
from ingest.laws import manifest
from ingest.laws.citations import find_citations
from tests.conftest import TODAY

SUBJECTS = sorted({rule.subject for rule in verdicts.all_rules()})


def applied(rule, turn, facts):
    return apply(rule, replace(turn, known={key: Value(value=value) for key, value in facts.items()}))


@pytest.mark.parametrize("subject", SUBJECTS)
def test_the_cases_reach_every_outcome_and_say_what_they_should(subject, turn):
    cases, reached, worded = shipped(Path(__file__).with_name(f"{subject}.toml")), set(), set()
    for rule in (rule for rule in verdicts.all_rules() if rule.subject == subject):
        worded |= {id(words): name for name, words in rule.outcomes.items()}.items()
        for case in cases[rule.name]:
            decision = decide(rule.logic, case["facts"], TODAY, rules.load(turn.settings.home))
            name = decision.settled and decision.settled.name
            assert (name, decision.needs) == (case.get("outcome"), case.get("asks")), (rule.name, case)
            if name:
                reached.add((id(rule.outcomes[name]), name))
                assert case["says"] in applied(rule, turn, case["facts"]).evidence[0].text, (rule.name, case)
                assert applied(rule, turn, {"role": "landlord"} | case["facts"]).summary
    assert {name for _, name in worded - reached} == set()


def test_each_rule_has_guides_of_its_own_and_cites_articles_that_exist(settings):
    named = [guide for rule in verdicts.all_rules() for guide in rule.guides]
    assert len(named) == len(set(named)) and set(named) <= library.shelf(settings).keys()
    texts = [
        text for rule in verdicts.all_rules() for words in rule.outcomes.values() for text in words.values()
    ]
    cited = {(c.law, c.article) for text in texts for c in find_citations(text)}
    assert {
        (law, one) for law, one in cited if one not in manifest.laws().get(law, {}).get("articles", ())
    } == set()


DAYS = st.integers(-1500, 900).map(lambda days: (TODAY + timedelta(days)).isoformat())
VALUES = {
    "money": st.integers(0, 100_000).map(lambda man: man * 10_000),
    "date": st.one_of(DAYS, DAYS.map(lambda day: day[:7])),
    "place": st.sampled_from(["서울 마포구", "경기", "전남 순천시"]),
    **dict.fromkeys(("months", "count", "age", "percent", "area"), st.integers(0, 60)),
}


@limits(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.fixed_dictionaries(
        {
            key: st.none() | (st.sampled_from([*fact.choices]) if fact.choices else VALUES[fact.kind])
            for key, fact in declared().items()
            if fact.choices or fact.kind in VALUES
        }
    )
)
def test_any_case_ends_in_a_verdict_a_question_or_nothing(turn, facts):
    for rule in verdicts.all_rules():
        result = applied(rule, turn, {key: value for key, value in facts.items() if value is not None})
        assert not (result.data["lines"]["verdict"] and result.missing)
        assert "{" not in "".join(evidence.text for evidence in result.evidence)
