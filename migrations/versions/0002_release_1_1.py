"""Adds what release 1.1 stores."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0002"
down_revision = "0001"


_KEY = sa.Text(collation="C")
_TEXTS = ARRAY(sa.Text())
_COLUMNS: dict[str, list[tuple[str, Any, str | None]]] = {
    "head": [("log_format", sa.Integer(), "1"), ("sign_outs", sa.Integer(), "0")],
    "request": [("warnings", sa.Text(), None)],
    "entry": [
        ("critical", sa.Boolean(), "false"),
        ("outcome", sa.Text(), None),
        ("stats", _TEXTS, "{}"),
        ("awaiting_ids", _TEXTS, "{}"),
        ("voided_by", sa.Integer(), None),
        ("void_audience", _TEXTS, None),
        ("rerolled_by", sa.Integer(), None),
        ("via_id", _KEY, None),
        ("healing_done", sa.BigInteger(), "0"),
        ("felled", sa.Integer(), "0"),
        ("turn_order", sa.Text(), None),
    ],
    "mention": [("life_change", sa.Integer(), "0")],
    "character": [
        ("name", sa.Text(), ""),
        ("folded_name", _KEY, ""),
        ("folded_tags", _TEXTS, "{}"),
        ("void", sa.Boolean(), "false"),
    ],
    "member": [("delegate", sa.Boolean(), "false")],
}
"""Each with its type and its default. One without a default may be null."""


def upgrade() -> None:
    for table, columns in _COLUMNS.items():
        for name, kind, default in columns:
            op.add_column(table, sa.Column(name, kind, server_default=default, nullable=default is None))
    op.create_table(
        "invitation",
        sa.Column("campaign_id", _KEY, sa.ForeignKey("campaign.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("hash", sa.LargeBinary(), primary_key=True),
        sa.Column("member_id", _KEY, nullable=False),
        sa.Column("issuer_id", _KEY, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("used_key", _KEY),
        sa.Column("used_token", sa.LargeBinary()),
    )
