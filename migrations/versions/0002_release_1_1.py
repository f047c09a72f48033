"""Adds what release 1.1 stores."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("head", sa.Column("log_format", sa.Integer(), server_default="1", nullable=False))
    op.add_column("request", sa.Column("warnings", sa.Text(), nullable=True))
