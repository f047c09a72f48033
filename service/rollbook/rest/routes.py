"""Which operation each route calls."""

from rollbook.operations.campaign import campaigns, invitations, members, play_sessions, webhooks
from rollbook.operations.play import characters, combat, commands, entries, moves, odds
from rollbook.operations.review import history, recaps, statistics
from rollbook.operations.server import games, systems
from rollbook.rest import events, game_files, rosters, transfer
from rollbook.rest.endpoint import CAMPAIGN, Endpoint, calling

_MEMBER = CAMPAIGN + "/members/{memberId}"
_CHARACTER = CAMPAIGN + "/characters/{characterId}"
_ENCOUNTER = CAMPAIGN + "/encounters/{encounterId}"
_ENTRY = CAMPAIGN + "/entries/{index}"
_WEBHOOK = CAMPAIGN + "/webhooks/{webhookId}"

ROUTES: dict[tuple[str, str], list[Endpoint]] = {
    ("Rolls", "Free rolls, checks and notes."): [
        calling("POST", CAMPAIGN + "/rolls", entries.roll),
        calling("POST", CAMPAIGN + "/checks", entries.roll_check),
        calling("POST", CAMPAIGN + "/group-checks", entries.roll_group_check),
        calling("POST", CAMPAIGN + "/opposed-checks", entries.roll_opposed_check),
        calling("POST", CAMPAIGN + "/check-requests", entries.request_check),
        calling("GET", CAMPAIGN + "/pending-requests", combat.list_pending_requests),
        calling("POST", _ENTRY + "/reroll", entries.reroll),
        calling("POST", CAMPAIGN + "/notes", entries.add_note),
    ],
    ("Moves", "Playing any game without knowing it."): [
        calling("POST", CAMPAIGN + "/commands", commands.run_command),
        calling("GET", _CHARACTER + "/moves", moves.list_moves),
        calling("POST", CAMPAIGN + "/moves", moves.make_move),
        calling("POST", CAMPAIGN + "/move-odds", moves.move_odds),
        calling("GET", CAMPAIGN + "/sheet-form", moves.get_sheet_form),
        calling("GET", CAMPAIGN + "/options-form", moves.get_options_form),
        calling("GET", CAMPAIGN + "/options-fields", moves.get_options_fields),
    ],
    ("Log", "Reading, mending and proving the record."): [
        calling("GET", CAMPAIGN + "/entries", history.list_entries),
        calling("GET", _ENTRY, history.get_entry),
        calling("POST", _ENTRY + "/void", entries.void_entry),
        calling("POST", _ENTRY + "/reveal", entries.reveal_entry),
        calling("GET", CAMPAIGN + "/statistics", statistics.get_statistics),
        calling("GET", CAMPAIGN + "/inclusion-proof", history.inclusion_proof),
        calling("GET", CAMPAIGN + "/consistency-proof", history.consistency_proof),
        calling("GET", CAMPAIGN + "/play-sessions", play_sessions.list_play_sessions),
        calling("POST", CAMPAIGN + "/play-sessions", play_sessions.next_play_session),
        calling("PATCH", CAMPAIGN + "/play-sessions/{number}", play_sessions.rename_play_session),
        calling("GET", CAMPAIGN + "/play-sessions/{number}/recap", recaps.get_recap),
        calling("POST", CAMPAIGN + "/cuts", play_sessions.cut_dice),
    ],
    ("Combat", "Encounters, turns and attacks."): [
        calling("POST", CAMPAIGN + "/attacks", combat.attack),
        calling("POST", CAMPAIGN + "/attacks/{index}/resolution", combat.resolve_attack),
        calling("GET", CAMPAIGN + "/pending-attacks", combat.list_pending_attacks),
        calling("POST", CAMPAIGN + "/effects", combat.apply_effect),
        calling("POST", CAMPAIGN + "/actions", combat.take_action),
        calling("GET", CAMPAIGN + "/encounters", combat.list_encounters),
        calling("POST", CAMPAIGN + "/encounters", combat.start_encounter),
        calling("GET", _ENCOUNTER, combat.get_encounter),
        calling("PATCH", _ENCOUNTER, combat.update_encounter),
        calling("POST", _ENCOUNTER + "/turns", combat.next_turn),
        calling("POST", _ENCOUNTER + "/delays", combat.delay_turn),
        calling("POST", _ENCOUNTER + "/rounds", combat.resolve_round),
        calling("POST", _ENCOUNTER + "/end", combat.end_encounter),
    ],
    ("Characters", "Sheets, wounds and conditions."): [
        calling("GET", CAMPAIGN + "/characters", characters.list_characters),
        calling("POST", CAMPAIGN + "/characters", characters.create_character),
        calling("GET", _CHARACTER, characters.get_character),
        calling("PATCH", _CHARACTER, characters.update_character),
        calling("POST", _CHARACTER + "/adjustments", characters.adjust_character),
        calling("POST", _CHARACTER + "/copies", characters.copy_character),
        *rosters.ROUTES,
        calling("POST", "/v1/character-previews", systems.preview_character, public=True),
        calling("GET", "/v1/systems", systems.list_systems, public=True),
        calling("GET", "/v1/games", games.list_games, public=True),
        calling("POST", "/v1/game-reviews", games.review_game, public=True),
        *game_files.ROUTES,
    ],
    ("Odds", "Exact chances. They draw no die and write nothing."): [
        calling("GET", "/v1/roll-odds", odds.roll_odds, public=True),
        calling("POST", CAMPAIGN + "/check-odds", odds.check_odds),
        calling("POST", CAMPAIGN + "/opposed-odds", odds.opposed_odds),
        calling("POST", CAMPAIGN + "/attack-odds", odds.attack_odds),
    ],
    ("Campaigns", "Campaigns and their members."): [
        calling("GET", "/v1/campaigns", campaigns.list_campaigns),
        calling("POST", "/v1/campaigns", campaigns.create_campaign),
        calling("GET", CAMPAIGN, campaigns.get_campaign),
        calling("PATCH", CAMPAIGN, campaigns.update_campaign),
        calling("DELETE", CAMPAIGN, campaigns.delete_campaign),
        calling("GET", CAMPAIGN + "/members", members.list_members),
        calling("POST", CAMPAIGN + "/members", members.add_member),
        calling("GET", _MEMBER, members.get_member),
        calling("PATCH", _MEMBER, members.update_member),
        calling("POST", _MEMBER + "/invitations", invitations.create_invitation),
        calling("POST", "/v1/invitations/accept", invitations.accept_invitation, public=True),
        calling("POST", CAMPAIGN + "/sign-out", invitations.sign_out),
        calling("GET", "/v1/me", members.get_me),
        *transfer.ROUTES,
    ],
    ("Live", "Following a log as it grows."): [
        *events.ROUTES,
        calling("GET", CAMPAIGN + "/webhooks", webhooks.list_webhooks),
        calling("POST", CAMPAIGN + "/webhooks", webhooks.add_webhook),
        calling("GET", _WEBHOOK, webhooks.get_webhook),
        calling("DELETE", _WEBHOOK, webhooks.remove_webhook),
    ],
}
"""By tag and its description. Routes are tried in order, so the busiest come first."""
