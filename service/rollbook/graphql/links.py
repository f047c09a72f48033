"""The fields that lead from one type to another, or take arguments. REST has ids and routes for them."""

from collections.abc import Sequence
from typing import Any

from strawberry.types.field import StrawberryField

from rollbook.graphql.context import Info
from rollbook.graphql.derive import Fields, extends
from rollbook.graphql.fields import argument, campaign_field, resolved_field
from rollbook.language import Language
from rollbook.operations.campaign import members, play_sessions, webhooks
from rollbook.operations.play import characters, combat
from rollbook.operations.review import history, statistics
from rollbook.rules.sheets import Stat
from rollbook.views.campaigns import Campaign
from rollbook.views.characters import Character
from rollbook.views.entries import Effect, Entry
from rollbook.views.members import Member

_LANGUAGE = argument("language", Language | None, "In place of the campaign's.")


@extends(Campaign)
def _campaign() -> Fields:
    return {
        "members": campaign_field(members.list_members),
        "member": campaign_field(members.get_member, id="memberId", nullable=True),
        "characters": campaign_field(characters.list_characters),
        "character": campaign_field(characters.get_character, id="characterId", nullable=True),
        "encounters": campaign_field(combat.list_encounters),
        "encounter": campaign_field(combat.get_encounter, id="encounterId", nullable=True),
        "pendingAttacks": campaign_field(combat.list_pending_attacks),
        "pendingRequests": campaign_field(combat.list_pending_requests),
        "playSession": campaign_field(play_sessions.get_play_session),
        "playSessions": campaign_field(play_sessions.list_play_sessions),
        "log": campaign_field(history.list_entries),
        "entry": campaign_field(history.get_entry, nullable=True),
        "statistics": campaign_field(statistics.get_statistics),
        "inclusionProof": campaign_field(history.inclusion_proof),
        "consistencyProof": campaign_field(history.consistency_proof),
        "webhooks": campaign_field(webhooks.list_webhooks),
        "webhook": campaign_field(webhooks.get_webhook, id="webhookId", nullable=True),
    }


@extends(Character)
def _character() -> Fields:
    def stats(root: Character, info: Info, language: Language | None = None) -> Sequence[Stat] | None:
        return root.stats_in(language or root.language)

    about = Character.model_computed_fields["stats"].description or ""
    return {"stats": resolved_field(stats, list[Stat] | None, about, _LANGUAGE)}


def _character_by(attribute: str, annotation: Any, description: str) -> StrawberryField:
    def resolve(root: object, info: Info) -> object:
        return info.context.loaders(info).character_by_id.one(getattr(root, attribute))

    return resolved_field(resolve, annotation, description)


@extends(Effect)
def _effect() -> Fields:
    return {"character": _character_by("character_id", Character, "The character, as it is now.")}


@extends(Entry)
def _entry() -> Fields:
    def member(root: Entry, info: Info) -> object:
        return info.context.loaders(info).member_by_id.one(root.member_id)

    def targets(root: Entry, info: Info) -> object:
        return info.context.loaders(info).character_by_id.many(
            root.target_ids, lambda known: [*known.values()]
        )

    def effects(root: Entry, info: Info) -> object:
        made = root.effects
        return info.context.loaders(info).character_by_id.many(
            [each.character_id for each in made],
            lambda known: [each for each in made if each.character_id in known],
        )

    def summary(root: Entry, info: Info, language: Language | None = None) -> str:
        return root.summary_in(language) if language else root.summary

    about = {name: field.description or "" for name, field in Entry.model_computed_fields.items()}
    return {
        "member": resolved_field(member, Member | None, "Who wrote it; null for the operator."),
        "character": _character_by("character_id", Character | None, "Who acted, as they are now."),
        "targets": resolved_field(targets, list[Character], "Who was attacked or opposed."),
        "awaiting": _character_by("awaiting_id", Character | None, "Whose decision it waits for."),
        "effects": resolved_field(effects, list[Effect], about["effects"]),
        "summary": resolved_field(summary, str, about["summary"], _LANGUAGE, attribute="summary"),
    }
