"""Every published or derived example, through the tool where one takes those inputs."""

import json
from dataclasses import asdict
from datetime import date
from decimal import Decimal

from housing import deadlines, guarantee, rules
from housing.rules.rows import ReportFine
from housing.rules.support import GuaranteeFee
from korean.dates import add_months
from tools import registry

TODAY = date(2026, 12, 25)
RENAMED = {"stress_add_pct": "stress_pct", "mortgage": "mortgage_date"}


def arguments(topic, given):
    """The tool, and the example's inputs under its names."""
    args = {RENAMED.get(key, key): value for key, value in given.items()}
    if "years" in args:
        args["months"] = args.pop("years") * 12
    match topic:
        case "conversion":
            args["rate_only"] = True
        case "brokerage_lease":
            kind = args.pop("property")
            args |= {"property": "house" if kind == "housing" else "officetel"}
            return "brokerage", args | {"no_facilities": kind == "officetel_other"}
        case "acquisition_tax":
            args["homes_after"], args["regulated"] = (
                args.pop("homes_after_purchase"),
                args.pop("regulated_area"),
            )
        case "stress_dsr":
            assert (args.pop("dsr_pct"), args.pop("other_debt"), args.pop("repayment")) == (
                40,
                0,
                "level_payment",
            )
            return "loan_limit", args | {"zone": "other"}
        case "renewal_window":
            return "renewal", {"lease_end": args["lease_end"]}
        case "small_tenant":
            day = args.pop("earliest_mortgage")
            return "small_deposit", args | {"mortgage_date": day, "no_mortgage": day is None}
        case "subscription_score":
            months = {k.replace("full_years", "months"): v * 12 for k, v in args.items() if "years" in k}
            return "subscription", {"homeless_months": 0, "dependants": args.get("dependants", 0)} | months
        case "fraud_minimum":
            return "victim_minimum", args
    return topic, args


def results(topic, given, turn):
    book = rules.load()
    if topic == "report_fine":
        filed = add_months(TODAY, given["months_late"])
        return {
            "fine": deadlines.report_fine(book.on(ReportFine, TODAY), given["contract_amount"], TODAY, filed)
        }
    if topic == "hug" and "days" in given:
        ratio = Decimal(given["debt_ratio_up_to_pct"])
        row = book.on(GuaranteeFee, TODAY)
        percent = guarantee.fee_rate(row, given["deposit"], ratio, apartment=False)
        return {"fee": guarantee.fee(row, given["deposit"], percent, given["days"])}
    if topic == "hug":
        return asdict(guarantee.assess(today=TODAY, **given))
    name, args = arguments(topic, given)
    result = registry.invoke(registry.find(f"calc_{name}", ["calc_*"]) or _severance(), args, turn)
    assert result.calculations, (topic, given, result.summary)
    found = result.calculations[0].results
    return found | {"starts": f"{found.get('opposable_from')}T00:00"}


def _severance():
    return registry.find("calc_severance", ["calc_severance"])


def test_every_worked_example(shared, turn):
    lines = (shared / "questions" / "worked_examples.jsonl").read_text("utf-8").splitlines()
    misses = []
    for row in map(json.loads, lines):
        found = results(row["topic"], row["inputs"], turn)
        for key, expected in row["expected"].items():
            close = "tolerance" in row and abs(found[key] - expected) <= row["tolerance"]
            if found[key] != expected and not close:
                misses.append((row["id"], key, found[key], expected))
    assert len(lines) == 70
    assert misses == []
