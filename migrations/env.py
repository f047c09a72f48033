"""Alembic's entry point. `rollbook.store.migrating` supplies the connection and its transaction."""

from alembic import context
from sqlmodel import SQLModel

import rollbook.store.tables  # noqa: F401

context.configure(connection=context.config.attributes["connection"], target_metadata=SQLModel.metadata)
context.run_migrations()
