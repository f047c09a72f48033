"""The tables, and the triggers that guard the log."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None

GUARDS = """
CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The log is append-only: an entry goes only with its whole campaign.'
        USING ERRCODE = 'integrity_constraint_violation';
END $$;

CREATE FUNCTION refuse_partial_deletion() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF EXISTS (SELECT FROM campaign WHERE id IN (SELECT campaign_id FROM deleted)) THEN
        RAISE EXCEPTION 'The log is append-only: an entry goes only with its whole campaign.'
            USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER bytes_are_fixed BEFORE UPDATE ON entry FOR EACH ROW
    WHEN (
        (OLD.campaign_id, OLD.index, OLD.leaf, OLD.salt, OLD.body, OLD.nodes) IS DISTINCT FROM
        (NEW.campaign_id, NEW.index, NEW.leaf, NEW.salt, NEW.body, NEW.nodes)
    )
    EXECUTE FUNCTION refuse_rewriting();

CREATE TRIGGER goes_only_with_its_campaign AFTER DELETE ON entry REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_partial_deletion();

CREATE TRIGGER is_never_emptied BEFORE TRUNCATE ON entry
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting();
"""


def upgrade() -> None:
    op.create_table(
        "campaign",
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("signing_key", sa.LargeBinary(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("campaign_by_age", "campaign", ["created_at", "id"])
    op.create_table(
        "character",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created", sa.Integer(), nullable=False),
        sa.Column("owner_id", sa.Text(collation="C"), nullable=True),
        sa.Column("exposure", sa.Text(collation="C"), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("external_id", sa.Text(collation="C"), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "id"),
    )
    op.create_index("character_by_age", "character", ["campaign_id", "created"])
    op.create_table(
        "character_past",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("index", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "id", "index"),
    )
    op.create_table(
        "draw_count",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("entropy", sa.Text(collation="C"), nullable=False),
        sa.Column("public", sa.Integer(), nullable=False),
        sa.Column("hidden", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "entropy"),
    )
    op.create_table(
        "encounter",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created", sa.Integer(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "id"),
    )
    op.create_index("encounter_by_age", "encounter", ["campaign_id", "created"])
    op.create_table(
        "entry",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("index", sa.Integer(), nullable=False),
        sa.Column("leaf", sa.LargeBinary(), nullable=False),
        sa.Column("salt", sa.LargeBinary(), nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=True),
        sa.Column("nodes", sa.LargeBinary(), nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text(collation="C"), nullable=False),
        sa.Column("play_session", sa.Integer(), nullable=False),
        sa.Column("audience", postgresql.ARRAY(sa.Text()), nullable=True),
        sa.Column("member_id", sa.Text(collation="C"), nullable=True),
        sa.Column("actor_id", sa.Text(collation="C"), nullable=True),
        sa.Column("target_ids", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("encounter_id", sa.Text(collation="C"), nullable=True),
        sa.Column("round", sa.Integer(), nullable=True),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("tags", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("dice", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("dice_source", sa.Text(), nullable=True),
        sa.Column("success", sa.Boolean(), nullable=True),
        sa.Column("total", sa.Integer(), nullable=True),
        sa.Column("target_number", sa.Integer(), nullable=True),
        sa.Column("chance", sa.Text(), nullable=True),
        sa.Column("probability", sa.Float(), nullable=True),
        sa.Column("awaiting_id", sa.Text(collation="C"), nullable=True),
        sa.Column("refers_to", sa.Integer(), nullable=True),
        sa.Column("pending", sa.Boolean(), nullable=False),
        sa.Column("voided", sa.Boolean(), nullable=False),
        sa.Column("damage_dealt", sa.BigInteger(), nullable=False),
        sa.Column("folded", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "index"),
    )
    op.create_index(
        "entry_by_encounter",
        "entry",
        ["campaign_id", "encounter_id", "index"],
        postgresql_where=sa.text("encounter_id IS NOT NULL"),
    )
    op.create_index("entry_by_kind", "entry", ["campaign_id", "kind", "index"])
    op.create_index(
        "entry_by_referent",
        "entry",
        ["campaign_id", "refers_to"],
        postgresql_where=sa.text("refers_to IS NOT NULL"),
    )
    op.create_index("entry_pending", "entry", ["campaign_id", "index"], postgresql_where=sa.text("pending"))
    op.create_index(
        "entry_sealed",
        "entry",
        ["campaign_id", "index"],
        postgresql_where=sa.text("audience IS NOT NULL"),
    )
    op.create_index("entry_voided", "entry", ["campaign_id", "index"], postgresql_where=sa.text("voided"))
    op.create_table(
        "head",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("writes", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("edge", sa.LargeBinary(), nullable=False),
        sa.Column("time", sa.Text(), nullable=False),
        sa.Column("play_session", sa.Integer(), nullable=False),
        sa.Column("chosen", sa.Boolean(), nullable=False),
        sa.Column("master", sa.LargeBinary(), nullable=False),
        sa.Column("entropy", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id"),
    )
    op.create_table(
        "member",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(collation="C"), nullable=False),
        sa.Column("revoked", sa.Boolean(), nullable=False),
        sa.Column("external_id", sa.Text(collation="C"), nullable=True),
        sa.Column("joined", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "id"),
    )
    op.create_table(
        "mention",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("character_id", sa.Text(collation="C"), nullable=False),
        sa.Column("index", sa.Integer(), nullable=False),
        sa.Column("damage_taken", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "character_id", "index"),
    )
    op.create_table(
        "play_session",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("first_index", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("opened_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("chosen", sa.Boolean(), nullable=False),
        sa.Column("public_commitment", sa.Text(collation="C"), nullable=False),
        sa.Column("hidden_commitment", sa.Text(collation="C"), nullable=False),
        sa.Column("public_seed", sa.Text(collation="C"), nullable=True),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "number"),
    )
    op.create_table(
        "request",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("key", sa.Text(collation="C"), nullable=False),
        sa.Column("caller", sa.Text(collation="C"), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("about", sa.Integer(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("held_token", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "key", "caller"),
    )
    op.create_index(
        "request_of_operator", "request", ["key"], unique=True, postgresql_where=sa.text("caller = ''")
    )
    op.create_table(
        "token",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("member_id", sa.Text(collation="C"), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "hash"),
    )
    op.create_table(
        "webhook",
        sa.Column("campaign_id", sa.Text(collation="C"), nullable=False),
        sa.Column("id", sa.Text(collation="C"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(collation="C"), nullable=False),
        sa.Column("kinds", postgresql.ARRAY(sa.Text()), nullable=True),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("delivered_through", sa.Integer(), nullable=False),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("last_error", sa.Text(), nullable=True),
        sa.Column("lease", sa.Text(collation="C"), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["campaign_id"], ["campaign.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("campaign_id", "id"),
    )
    # These rows change on every roll. Room on the page lets Postgres rewrite them without touching an index.
    op.execute("ALTER TABLE head SET (fillfactor = 50)")
    op.execute("ALTER TABLE draw_count SET (fillfactor = 50)")
    op.execute(GUARDS)
