"""Every key, and every statement of a member's request, stays within one campaign, as Citus needs it to.

Statements are found by looking through `rollbook.store`, so a new one is held to this with no change here.
"""

import pkgutil
import re
from importlib import import_module
from itertools import product
from typing import Any, get_type_hints

import psycopg
import pytest
from sqlalchemy import ColumnElement, text

import rollbook.store
from rollbook.store.entries import ENTRY_COLUMNS
from rollbook.store.searches import Criteria, Terms
from rollbook.store.statement import Statement
from rollbook.store.tables import character

ACROSS_CAMPAIGNS = {
    *("campaigns._LIST", "campaigns._LIST_OWN", "campaigns._COUNT", "campaigns._COUNT_OWN", "hosts._COUNTS"),
    *("requests._FIND", "listening._ENDS", "webhooks._DUE", "reservations._ENDS_OF_SEVERAL"),
}
"""The operator's and the hosts', two searches in the background, and a batch that Citus is never sent."""
OF_CITUS = {"WORKER_OF", "HOLD_SHARD"}
NOT_OF_CAMPAIGNS = ["alembic_version", "host"]

EVERY_TERM = frozenset(Criteria.__slots__) - {"words"} | {"void", "word0", "dice_word0"}
ARGUMENTS = {
    Terms: [frozenset(), EVERY_TERM, frozenset({"kinds", "sealed"})],
    bool: [False, True],
    tuple[ColumnElement[Any], ...]: [ENTRY_COLUMNS],
}
"""By their types, for the functions that build statements."""


def statements_in(value):
    if isinstance(value, Statement):
        yield value
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from statements_in(each)
    elif callable(value) and "Statement" in str(getattr(value, "__annotations__", {}).get("return")):
        kinds = [kind for name, kind in get_type_hints(value).items() if name != "return"]
        for arguments in product(*(ARGUMENTS[kind] for kind in kinds)):
            yield from statements_in(value(*arguments))


def all_statements():
    for module in pkgutil.iter_modules(rollbook.store.__path__):
        for name, value in list(vars(import_module(f"rollbook.store.{module.name}")).items()):
            if not name.startswith("__") and name not in OF_CITUS:
                yield from ((f"{module.name}.{name}", each) for each in statements_in(value))


def steps(plan):
    yield plan
    for each in plan.get("Plans", ()):
        yield from steps(each)


def requires(condition, part):
    """Returns whether a plan's condition is the part, or an AND of it with others."""
    condition = re.sub(r"\((\$\d+)\)::text", r"\1", condition)
    inside = condition.replace(part, "(PART)" if condition == part else "PART")[1:-1]
    while inside != (shorter := re.sub(r"\([^()]*\)", "", inside)):
        inside = shorter
    return "PART" in inside.split(" AND ")


def plans(database, statement):
    """Yields its plan for any values, and its plan for a campaign with null for all else."""
    database.execute(b"DEALLOCATE ALL; PREPARE it AS " + statement.sql)
    values = ", ".join("'c'" if each == "campaign" else "NULL" for each in statement._order)
    for mode in "generic", "custom":
        database.execute(f"SET plan_cache_mode = force_{mode}_plan")
        [([explained],)] = database.execute(f"EXPLAIN (FORMAT JSON) EXECUTE it{values and f'({values})'}")
        yield explained["Plan"]


def faults(database, statement):
    """Returns what would keep a statement from going to one shard."""
    plan, with_nulls = plans(database, statement)
    campaign = f"${statement._order.index('campaign') + 1}" if "campaign" in statement._order else "none"
    found, held = [], False
    of_campaigns = [each for each in steps(plan) if each.get("Relation Name", "host") not in NOT_OF_CAMPAIGNS]
    for step in (each for each in of_campaigns if "Scan" in each["Node Type"]):
        table = step["Relation Name"]
        part = f"({'id' if table == 'campaign' else 'campaign_id'} = {campaign})"
        if any(requires(step.get(each, ""), part) for each in ("Index Cond", "Recheck Cond", "Filter")):
            held = True
        else:
            found.append(f"reads {table} of any campaign")
    for step in (each for each in of_campaigns if each.get("Operation") == "Insert"):
        is_one_row = [each["Node Type"] for each in step["Plans"]] == ["Result"]
        if step is not plan or not (held or is_one_row):
            found.append(f"inserts into {step['Relation Name']} of any campaign")
    if any(each.get("Join Filter") == "false" for each in steps(with_nulls)):
        found.append("joins, given a null, rows of any campaign")
    return found


@pytest.fixture(scope="module")
def plain(not_on_citus, new_migrated_database):
    with psycopg.connect(new_migrated_database(), autocommit=True, prepare_threshold=None) as connection:
        yield connection


def test_only_the_known_statements_leave_their_campaign(plain):
    found = {name: each for name, statement in all_statements() if (each := faults(plain, statement))}
    assert found.keys() == ACROSS_CAMPAIGNS, str(found)


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("SELECT FROM head WHERE size = 1 FOR UPDATE", "reads head"),
        ("SELECT FROM head WHERE campaign_id = :campaign OR size = 1", "reads head"),
        ("SELECT FROM head WHERE campaign_id = :other", "reads head"),
        ("SELECT FROM token, member WHERE token.campaign_id = :campaign AND id = member_id", "reads member"),
        (
            "SELECT hash FROM head LEFT JOIN token ON token.campaign_id = :campaign AND hash = :token "
            "WHERE head.campaign_id = :campaign",
            "joins, given a null, rows",
        ),
        ("INSERT INTO token SELECT * FROM json_populate_recordset(NULL::token, :rows)", "inserts into token"),
        ("WITH new AS (INSERT INTO token VALUES (:campaign, '', '')) SELECT", "inserts into token"),
    ],
)
def test_a_statement_that_leaves_its_campaign_is_caught(plain, sql, fault):
    assert faults(plain, Statement(text(sql))) == [f"{fault} of any campaign"]


def test_functions_read_only_the_campaign_that_they_are_given(plain):
    """No plan shows what a function does, so each table that it reads has to be followed by these words."""
    names = plain.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
    reading = rf"\b(?:FROM|JOIN|UPDATE)\s+(?:{'|'.join(name for (name,) in names)})\b[^;]*?(?:;|WHERE.{{23}})"
    bodies = plain.execute("SELECT prosrc FROM pg_proc WHERE pronamespace = current_schema::regnamespace")
    found = [each for (body,) in bodies for each in re.findall(reading, body)]
    assert found
    assert [each for each in found if not each.endswith("WHERE campaign_id = campaign")] == []


def test_appending_brings_every_column_of_a_character_up_to_date(plain):
    [(body,)] = plain.execute("SELECT prosrc FROM pg_proc WHERE proname = 'append_to_log'")
    assert [each.name for each in character.c if f"excluded.{each.name}" not in body] == ["campaign_id", "id"]


def test_every_key_begins_with_the_campaign(plain):
    keys = plain.execute(
        """
        SELECT relname, pg_get_indexdef(indexrelid, 1, true) FROM pg_index JOIN pg_class ON oid = indrelid
        WHERE (indisunique OR indisexclusion) AND relnamespace = current_schema::regnamespace
        AND relname <> ALL(%s)
        """,
        [NOT_OF_CAMPAIGNS],
    ).fetchall()
    assert [each for each in keys if each[1] != "campaign_id"] == [("campaign", "id")]
    foreign = plain.execute(
        "SELECT relname, pg_get_constraintdef(key.oid) FROM pg_constraint AS key "
        "JOIN pg_class ON pg_class.oid = conrelid WHERE contype = 'f'"
    )
    to_its_campaign = "FOREIGN KEY (campaign_id) REFERENCES campaign(id) ON DELETE CASCADE"
    assert set(foreign) == {(table, to_its_campaign) for table, _ in keys if table != "campaign"}
