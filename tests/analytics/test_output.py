"""Charts, CSV downloads and the daily report."""

import csv
import io
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from analytics import display, shapes
from analytics.charts import to_svg
from analytics.table_csv import to_csv
from core.errors import InputError
from core.evidence import Table
from jipsabu.cli import cli


def shaped(form, columns, rows):
    table = Table(columns=columns, rows=rows)
    return shapes.shape(table, form, "제목", shapes.guess_layout(table))


def test_a_bar_has_a_colour_per_item_and_labels_stay_text():
    svg = to_svg(shaped("bar", ["a.b[0]", "값"], [["서울", 3], ["<script>", 2], ["부산", 1]]).chart)
    assert len(set(re.findall(r'aria-roledescription="bar"[^>]* fill="(#\w+)"', svg))) == 3
    assert ">서울<" in svg and "Noto Sans CJK KR" in svg and "<script>" not in svg


def test_a_chart_loads_nothing():
    with pytest.raises(InputError, match="외부 주소"):
        to_svg({"layer": [{"data": {"url": "rows.json"}, "mark": "bar"}]})


def test_years_label_rows_and_a_second_key_makes_series_or_columns():
    columns, rows = ["연도", "팀", "값"], [[2025, "가", 1], [2026, "가", 2], [2026, "나", 3]]
    chart = shaped("line", columns, rows).chart
    assert chart["encoding"]["color"]["scale"]["domain"] == ["가", "나"]
    pivot = shaped("pivot", columns, rows).table
    assert (pivot.columns, pivot.rows) == (["연도", "가", "나"], [[2025, 1, None], [2026, 2, 3]])
    assert "| 2025 | 1 | - |" in display.markdown(pivot)


def test_a_form_that_would_mislead_is_replaced_and_says_so():
    negative = shaped("pie", ["팀", "이익"], [["가", 5], ["나", -1]])
    assert negative.chart["mark"]["type"] == "bar" and negative.notes
    doubled = shaped("pivot", ["a", "b", "c"], [["가", "나", 1], ["가", "나", 2]])
    assert len(doubled.table.rows) == 2 and doubled.notes
    many = shaped("pie", ["팀", "값"], [[f"팀{n}", n] for n in range(30)])
    assert sum(point["value"] for point in many.chart["data"]["values"]) == sum(range(30))


def test_a_csv_opens_in_excel_and_holds_no_formula():
    data = to_csv(Table(columns=["=이름", "값"], rows=[["=1+1", -5], [" @SUM(A1)", None], ['가,"나"', 1.5]]))
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'=이름", "값"],
        ["'=1+1", "-5"],
        ["' @SUM(A1)", ""],
        ['가,"나"', "1.5"],
    ]


def test_all_twelve_daily_questions_work_on_a_fresh_install():
    result = CliRunner().invoke(cli, ["report"])
    assert result.exit_code == 0, result.output
    page = Path("report-2026-12-25.html").read_text("utf-8")
    assert page.count("<section>") == page.count("쿼리 보기") == 12
    assert page.count("<svg") == 5 and "<script" not in page


def test_the_daily_list_is_editable_and_an_unanswered_question_fails_the_run(settings):
    (settings.folder("profiles") / "analyst.toml").write_text(
        'daily_questions = ["<b>화성</b> 매출"]', "utf-8"
    )
    assert CliRunner().invoke(cli, ["report", "-o", "out.html"]).exit_code == 1
    page = Path("out.html").read_text("utf-8")
    assert page.count("<section") == 1 and "&lt;b&gt;화성" in page and "<b>" not in page
