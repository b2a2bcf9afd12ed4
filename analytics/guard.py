"""The first read-only guard: a statement is parsed, and only one plain query passes."""

import logging
import re

import sqlglot
from sqlglot import exp

from core.errors import InputError

MAX_SQL_CHARS = 20_000
_WRITES = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Command, exp.Into, exp.Lock, exp.Pragma, exp.Set)
# Functions that reach files, other sessions or settings, or that run SQL given as text.
_UNSAFE = re.compile(
    r"load_extension|(read|write)file|edit|fts3_tokenizer|pragma_.*|pg_(?!typeof$).*|lo_.*|lo(read|write)"
    r"|dblink.*|set_config|current_setting|(next|set)val|.*_to_xml.*|ts_(stat|rewrite)|crosstab.*|txid_.*"
)
_SECRET_TABLES = re.compile(
    r"pragma_.*|pg_(authid|shadow|user_mappings?|settings|file_settings|hba_file_rules|subscription|stat_.*)"
)

# sqlglot warns with the statement's text when it meets one that it does not know.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def _refuse(reason: str) -> InputError:
    return InputError(f"읽기 전용이라 SELECT 문 하나만 실행할 수 있습니다. {reason}")


def _never_ends(cte: exp.CTE) -> bool:
    if not isinstance(cte.this, exp.Union) or cte.this.args.get("distinct"):
        return False
    step = cte.this.expression
    recurs = any(table.name.lower() == cte.alias.lower() for table in step.find_all(exp.Table))
    return recurs and not step.find(exp.Where, exp.Join) and not cte.this.find(exp.Limit)


def check(sql: str, dialect: str) -> None:
    """Raise `InputError`, with a reason that a model can act on, unless `sql` only reads."""
    if len(sql) > MAX_SQL_CHARS or "\0" in sql:
        raise InputError(f"SQL은 NUL 문자 없이 {MAX_SQL_CHARS:,}자 이내로 써 주세요.")
    try:
        parsed = sqlglot.parse(sql, read="postgres" if dialect == "postgresql" else dialect)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        detail = re.sub(r"\x1b\[\d+m", "", str(error))[:300]
        raise InputError(f"SQL 구문을 해석할 수 없습니다: {detail}") from None
    statements = [s for s in parsed if s is not None and not isinstance(s, exp.Semicolon)]
    if len(statements) != 1:
        raise _refuse("문장이 없거나 여러 개입니다.")
    if not isinstance(statements[0], exp.Query):
        raise _refuse("조회가 아닌 문장입니다.")
    for node in statements[0].walk():
        if isinstance(node, _WRITES):
            raise _refuse("데이터를 바꾸거나 잠그는 구문이 들어 있습니다.")
        if isinstance(node, exp.Func):
            name = (node.name if isinstance(node, exp.Anonymous) else node.sql_name()).lower()
            if _UNSAFE.fullmatch(name):
                raise _refuse(f"{name[:40]} 함수는 쓸 수 없습니다.")
        if isinstance(node, exp.Table) and _SECRET_TABLES.fullmatch(node.name.lower()):
            raise _refuse("서버의 설정이나 계정 정보는 조회할 수 없습니다.")
        if isinstance(node, exp.CTE) and _never_ends(node):
            raise InputError("끝나지 않는 재귀 쿼리입니다. WHERE로 종료 조건을 넣어 주세요.")
