"""The schema: which operation each root field calls."""

from functools import cache
from typing import Any

import graphql
import strawberry
from graphql import ExecutionResult, GraphQLError
from strawberry.execution import optimized_is_awaitable
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

import rollbook.graphql.links  # noqa: F401
from rollbook.graphql.context import Info
from rollbook.graphql.derive import SCALARS, Fields, object_type
from rollbook.graphql.errors import explain
from rollbook.graphql.executor import Executor
from rollbook.graphql.fields import argument, resolved_field, root_field
from rollbook.graphql.limits import Admitted, QueryLimits
from rollbook.graphql.subscription import entries_field
from rollbook.operations.campaign import campaigns, invitations, members, play_sessions, webhooks
from rollbook.operations.play import characters, combat, commands, entries, moves, odds
from rollbook.operations.server import games, systems
from rollbook.runtime.reader import open_campaign
from rollbook.shapes import Id
from rollbook.views.campaigns import Campaign, campaign_view


async def _campaign(root: None, info: Info, id: str) -> Campaign:
    reader = await open_campaign(info.context.caller, id)
    return info.context.enter(info, reader, campaign_view(reader))


def _queries() -> Fields:
    return {
        "systems": root_field(systems.list_systems, nullable=False),
        "previewCharacter": root_field(systems.preview_character, whole=True),
        "games": root_field(games.list_games, nullable=False),
        "reviewGame": root_field(games.review_game),
        "rollOdds": root_field(odds.roll_odds),
        "me": root_field(members.get_me),
        "campaign": resolved_field(
            _campaign, Campaign | None, "The campaign that the token is for.", argument("id", Id, "Its id.")
        ),
        "campaigns": root_field(campaigns.list_campaigns),
        "checkOdds": root_field(odds.check_odds, whole=True),
        "moveOdds": root_field(moves.move_odds, whole=True),
        "opposedOdds": root_field(odds.opposed_odds),
        "attackOdds": root_field(odds.attack_odds, whole=True),
    }


def _mutations() -> Fields:
    return {
        "createCampaign": root_field(campaigns.create_campaign),
        "updateCampaign": root_field(campaigns.update_campaign),
        "deleteCampaign": root_field(campaigns.delete_campaign),
        "addMember": root_field(members.add_member),
        "updateMember": root_field(members.update_member),
        "createCharacter": root_field(characters.create_character),
        "copyCharacter": root_field(characters.copy_character),
        "updateCharacter": root_field(characters.update_character),
        "adjustCharacter": root_field(characters.adjust_character),
        "roll": root_field(entries.roll),
        "rollCheck": root_field(entries.roll_check),
        "rollGroupCheck": root_field(entries.roll_group_check),
        "rollOpposedCheck": root_field(entries.roll_opposed_check),
        "startEncounter": root_field(combat.start_encounter),
        "updateEncounter": root_field(combat.update_encounter),
        "attack": root_field(combat.attack),
        "resolveAttack": root_field(combat.resolve_attack),
        "takeAction": root_field(combat.take_action),
        "nextTurn": root_field(combat.next_turn),
        "resolveRound": root_field(combat.resolve_round),
        "endEncounter": root_field(combat.end_encounter),
        "applyEffect": root_field(combat.apply_effect),
        "delayTurn": root_field(combat.delay_turn),
        "requestCheck": root_field(entries.request_check),
        "reroll": root_field(entries.reroll),
        "renamePlaySession": root_field(play_sessions.rename_play_session),
        "makeMove": root_field(moves.make_move),
        "runCommand": root_field(commands.run_command),
        "createInvitation": root_field(invitations.create_invitation),
        "acceptInvitation": root_field(invitations.accept_invitation, whole=False),
        "signOut": root_field(invitations.sign_out),
        "addNote": root_field(entries.add_note),
        "voidEntry": root_field(entries.void_entry),
        "revealEntry": root_field(entries.reveal_entry),
        "cutDice": root_field(play_sessions.cut_dice),
        "nextPlaySession": root_field(play_sessions.next_play_session),
        "addWebhook": root_field(webhooks.add_webhook),
        "removeWebhook": root_field(webhooks.remove_webhook),
    }


class Schema(strawberry.Schema):
    async def run(
        self, admitted: Admitted, name: str | None, variables: dict[str, Any] | None
    ) -> ExecutionResult:
        """Executes an admitted query, without the hooks of `execute`, which cost a tenth of a roll."""
        started = graphql.execute(
            self._schema,
            admitted.document,
            context_value=admitted.context,
            variable_values=variables,
            operation_name=name,
            executor_class=Executor,
            is_awaitable=optimized_is_awaitable,  # type: ignore[arg-type]
        )
        result = started if isinstance(started, ExecutionResult) else await started
        self.process_errors(result.errors or [])
        return result

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            explain(error)


@cache
def build_schema() -> Schema:
    return Schema(
        query=object_type("Query", "Reads. None of them draws a die.", _queries()),
        mutation=object_type("Mutation", "Writes. One that is refused changes nothing.", _mutations()),
        subscription=object_type("Subscription", "The log, live.", {"entries": entries_field()}),
        extensions=[QueryLimits],
        execution_context_class=Executor,
        config=StrawberryConfig(auto_camel_case=False, scalar_map=SCALARS),
    )
