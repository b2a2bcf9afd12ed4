"""`jipsabu db`, table files, drafted catalogues and the samples."""

import json
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from analytics import adding, registry
from analytics.sheets import tables
from core.errors import InputError, StorageError
from jipsabu.cli import cli
from tests.analytics.conftest import plain, talk

CSV = """접수일,상담유형,지점,수수료(원),우편번호
2026.12.1,갱신,마포,"12,000",04100
2026.12.2,수리,O'Hare,3000,06000
2026.11.30,갱신,마포,5000,04100
"""
ROWS = [
    ("2026-12-01", "갱신", "마포", 12000, "04100"),
    ("2026-12-02", "수리", "O'Hare", 3000, "06000"),
    ("2026-11-30", "갱신", "마포", 5000, "04100"),
]


def db(*arguments):
    return CliRunner().invoke(cli, ["db", *arguments])


def saved(content, name="상담.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


@pytest.mark.parametrize(
    "content",
    [
        CSV.encode("cp949"),
        CSV.encode("utf-8-sig"),
        CSV.replace("\n", "\r\n").encode("utf-16"),
        f"상담 현황,,,,\n\n{CSV}합계,,,20000,\n",
        CSV.replace(",", ";").replace("12;000", "12,000"),
        CSV.replace("2026.12.1", "20261201").replace("2026.12.2", "46358").replace("3000", "₩3000"),
        CSV.replace("우편번호\n", "우편번호\n-,-,-,(원),-\n"),
    ],
    ids=["cp949", "bom", "utf-16", "title and total", "semicolons", "spellings", "units row"],
)
def test_a_csv_reads_the_same_however_it_was_saved(content):
    [sheet] = tables.read(saved(content)).values()
    assert (sheet.columns, sheet.rows) == (["접수일", "상담유형", "지점", "수수료(원)", "우편번호"], ROWS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "열 이름"),
        ("날짜,값\n01/02/2026,1\n", "연-월-일"),
        ("값,이름\n" + "1,가\n" * 9 + "약 3,나\n", "11행"),
        ("이름,값\n가,1\n나,2\n다,1,000\n", "4행"),
        ('이름,값\n"가,1\n', "따옴표"),
    ],
)
def test_a_doubtful_csv_is_refused_with_its_cause(content, cause):
    result = db("add", "x", str(saved(content)))
    assert result.exit_code == 1 and cause in result.output
    assert "x" not in [entry["name"] for entry in json.loads(db("list", "--json").output)]


def test_a_workbook_gives_a_table_per_sheet(settings):
    book = openpyxl.Workbook()
    for row in [("팀", "날짜", "비용"), ("가", datetime(2026, 1, 2), 10), (None, datetime(2026, 1, 3), 2.5)]:
        book.active.append(row)
    book.active.title = "지출"
    book.active.merge_cells("A2:A3")
    other = book.create_sheet("인원")
    other.append(["팀", "주민번호"])
    other.append(["가", "900101-1234567"])
    book.save("book.xlsx")
    adding.add(settings, "book", "book.xlsx")
    assert plain(settings, "book", "SELECT * FROM 지출") == [
        ("가", "2026-01-02", 10),
        ("가", "2026-01-03", 2.5),
    ]
    assert plain(settings, "book", "SELECT 주민번호 FROM 인원") == [("[주민등록번호] #1",)]
    book.active.append(["나", datetime(2026, 1, 4), "=C2+C3"])
    book.save("book.xlsx")
    with pytest.raises(InputError, match="수식"):
        adding.add(settings, "book", "book.xlsx")


def test_a_drafted_catalogue_answers_and_an_edit_outlives_a_reload(graph):
    assert db("add", "상담", str(saved(CSV))).exit_code == 0
    assert talk(graph, "이번 달 유형별 통계 뽑아줘")["table"]["rows"] == [["갱신", 1], ["수리", 1]]
    assert "3,000원" in talk(graph, "O'Hare 수수료 합계")["text"]
    assert "**6,667원**" in talk(graph, "평균 수수료")["text"]
    assert talk(graph, "마포 복비 합계")["sql"] is None

    path = Path(db("catalogue", "상담").output.strip())
    path.write_text(path.read_text("utf-8").replace('["수수료(원)"', '["복비", "수수료(원)"'), "utf-8")
    db("add", "상담", str(saved(CSV + "2026.12.3,수리,마포,1000,04100\n")))
    assert "18,000원" in talk(graph, "마포 복비 합계")["text"]

    path.write_text(path.read_text("utf-8").replace("COUNT(*)", "COUNT(nothing_here)"), "utf-8")
    assert "nothing_here" in db("catalogue", "상담").output


def test_two_databases_that_fit_alike_are_asked_about(settings, graph):
    for name, fee in (("동부지사", 1), ("서부지사", 2)):
        adding.add_rows(settings, name, "t", ["지점", "수수료"], [("마포", fee)])
    assert "동부지사" in talk(graph, "지점별 수수료")["text"]
    assert talk(graph, "지점별 수수료", "서부지사")["table"]["rows"] == [["마포", 2]]


def test_removing_leaves_the_users_file_and_a_sample_can_return(settings):
    file = saved(CSV)
    db("add", "own", str(file))
    assert db("remove", "own").exit_code == db("remove", "sales").exit_code == 0
    assert file.exists() and not list(settings.home.rglob("own.*"))
    assert [d.name for d in registry.databases(settings)] == ["interface_log", "server_log"]
    db("add", "sales", "sample")
    assert registry.get(settings, "sales").sample


@pytest.mark.parametrize(
    "arguments",
    [
        ("../x", "a.csv"),
        ("x", "absent.csv"),
        ("x", "mysql://u:hunter2@localhost/d"),
        ("x", "u:hunter2@localhost"),
    ],
)
def test_bad_arguments_get_a_message(arguments):
    result = db("add", *arguments)
    assert result.exit_code == 1 and result.output.startswith("Error") and "hunter2" not in result.output


def test_a_newer_record_is_refused_untouched(settings):
    record = settings.folder("databases") / "own.json"
    record.write_text('{"version": 99}')
    with pytest.raises(StorageError, match="업데이트"):
        adding.add(settings, "own", str(saved(CSV)))
    assert record.read_text() == '{"version": 99}'


def test_the_logs_move_on_with_the_date_and_keep_their_past(settings):
    newest = "SELECT date(MAX(occurred_at)) FROM interface_log"
    past = "SELECT SUM(elapsed_ms) FROM interface_log WHERE date(occurred_at) = '2026-12-24'"
    assert plain(settings, "interface_log", newest) == [("2026-12-25",)]
    before = plain(settings, "interface_log", past)
    tomorrow = settings.model_copy(update={"today": date(2026, 12, 26)})
    assert plain(tomorrow, "interface_log", newest) == [("2026-12-26",)]
    Path(registry.get(settings, "interface_log").location).write_bytes(b"damaged" * 100)
    assert plain(tomorrow, "interface_log", past) == before
