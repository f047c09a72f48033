"""A statement that SQLAlchemy builds and compiles once, and psycopg runs many times."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import orjson
from psycopg.types.json import Jsonb
from sqlalchemy import (
    JSON,
    ClauseElement,
    ColumnElement,
    Table,
    Text,
    Update,
    bindparam,
    cast,
    func,
    literal_column,
    select,
    true,
    tuple_,
    update,
)
from sqlalchemy.dialects.postgresql import Insert, insert
from sqlalchemy.dialects.postgresql.psycopg import dialect
from sqlalchemy.sql.compiler import SQLCompiler

from rollbook.store.tables import campaign

_DIALECT = dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]

Row = tuple[Any, ...]


class Statement:
    def __init__(self, clause: ClauseElement) -> None:
        compiled = clause.compile(dialect=_DIALECT)
        assert isinstance(compiled, SQLCompiler)
        self.sql = str(compiled).encode()
        self._order = tuple(compiled.positiontup or ())
        self._constants = {
            name: bind.value for bind, name in compiled.bind_names.items() if not bind.required
        }

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        """Returns the values in the statement's order, without those that it does not use."""
        return [self._constants[name] if name in self._constants else values[name] for name in self._order]


class Executor(Protocol):
    """The database, or one transaction of it."""

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]: ...


def in_campaign(table: Any) -> ColumnElement[bool]:
    matches: ColumnElement[bool] = table.c.campaign_id == bindparam("campaign", type_=Text)
    return matches


def constant(sql: str) -> ColumnElement[Any]:
    """Written into the statement, where the planner can match it to a partial index."""
    return literal_column(sql)


def insert_rows(table: Table) -> Insert:
    """Inserts any number of a campaign's `rows`. Its id comes from its own row, which names the shard."""
    others = [name for name in table.c.keys() if name != "campaign_id"]  # noqa: SIM118
    rows = cast(bindparam("rows", type_=Text), JSON)
    sent = func.json_populate_recordset(constant(f'NULL::"{table.name}"'), rows).table_valued(*others)
    this = campaign.c.id == bindparam("campaign", type_=Text)
    return insert(table).from_select(
        ["campaign_id", *others], select(campaign.c.id, sent).join(sent, true()).where(this)
    )


def upsert_rows(table: Table) -> Insert:
    return or_update(insert_rows(table))


def or_update(inserting: Insert) -> Insert:
    table = inserting.table
    changing = [each.name for each in table.c if not each.primary_key]
    return inserting.on_conflict_do_update(
        index_elements=list(table.primary_key), set_={name: inserting.excluded[name] for name in changing}
    )


def patch_rows(table: Table, columns: Sequence[str]) -> Update:
    """Changes rows of a campaign by their keys. Each patch in `rows` sets those of `columns` that it has."""
    patches = func.json_array_elements(cast(bindparam("rows", type_=Text), JSON)).table_valued("value")
    keys = [each for each in table.primary_key if each.name != "campaign_id"]
    patched = func.json_populate_record(constant(f'"{table.name}"'), patches.c.value).table_valued(*columns)
    return (
        update(table)
        .where(
            in_campaign(table),
            *(key == cast(patches.c.value.op("->>")(constant(f"'{key.name}'")), key.type) for key in keys),
        )
        .values(
            {
                tuple_(*(table.c[name] for name in columns)): select(patched)
                .correlate(table, patches)
                .scalar_subquery()
            }
        )
    )


def as_json(rows: object) -> str:
    return _dumped(rows).decode()


def as_jsonb(value: object) -> Jsonb:
    """Spares a large value the way from bytes to text and back."""
    return Jsonb(value, _dumped)


def _dumped(value: object) -> bytes:
    return orjson.dumps(value, default=_bytea)


def _bytea(value: bytes) -> str:
    return "\\x" + value.hex()
