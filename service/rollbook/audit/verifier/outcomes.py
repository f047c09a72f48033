"""Playing an entry again, from the entry alone."""

from functools import partial

from rollbook.audit.verifier.faults import EntryFault, require_same
from rollbook.dice import play_roll
from rollbook.dice.source import ForcedDice, WrongDice
from rollbook.log.details.characters import CharacterCreatedDetail
from rollbook.log.details.combat import AttackDetail, AttackResolvedDetail
from rollbook.log.details.encounters import Muster
from rollbook.log.details.rolls import CheckDetail, OpposedCheckDetail, RollDetail
from rollbook.log.entry import LogEntry


def check_outcome(entry: LogEntry) -> None:
    dice = ForcedDice(entry.dice)
    try:
        _play(entry, dice)
        dice.finish()
    except WrongDice as error:
        raise EntryFault(entry.index, f"has the wrong dice: {error}") from None


def _play(entry: LogEntry, dice: ForcedDice) -> None:
    same = partial(require_same, entry.index, source="by its dice and the rules")
    match data := entry.data:
        case RollDetail():
            same("data.rolled", data.rolled, play_roll(data.roll, dice))
        case CheckDetail():
            same("data.result", data.result, data.game.checks.play(data.given, dice))
        case OpposedCheckDetail():
            acted, resisted, winner = data.game.checks.play_opposed(
                data.active.given, data.passive.given, dice
            )
            same("data.active.result", data.active.result, acted)
            same("data.passive.result", data.passive.result, resisted)
            same("data.winner", data.winner, winner)
        case AttackDetail(felled_ids=felled):
            result = data.game.combat.play(data.strike, data.guards, dice, lambda target, _: target in felled)
            same("data.result", data.result, result)
        case AttackResolvedDetail():
            assert data.game.decisions
            same("data.result", data.result, data.game.decisions.play(data.given, dice))
        case Muster():
            for place, joiner in enumerate(data.joiners):
                rolled = play_roll(joiner.roll, dice) if joiner.roll else None
                same(f"data.joiners.{place}.rolled", joiner.rolled, rolled)
                initiative = rolled.total if rolled else joiner.initiative
                same(f"data.joiners.{place}.initiative", joiner.initiative, initiative)
                taken = data.after.place_of(joiner.character.id)
                same("the initiative in data.after.order", taken and taken.initiative, initiative)
        case CharacterCreatedDetail():
            same("data.faces", data.faces, tuple(dice.draw(sides) for sides, _ in entry.dice))
            if data.faces and data.after.dossier:
                sheet = data.after.dossier.sheet
                same("data.after.dossier.sheet", sheet, data.game.sheets.with_rolled(sheet, data.faces))
