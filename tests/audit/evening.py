"""An honest evening of DSA5 Light with an entry of nearly every kind, played once for all who read it."""

from functools import cache
from types import SimpleNamespace

from tests.harness.cast import COURAGE
from tests.harness.table import ALRIK, ORC, Table

SEED = "an honest evening"


def export(member, **parameters):
    answer = member.get("/export", **parameters)
    assert answer.status_code == 200, answer.text
    return answer.content


@cache
def evening(server):
    """`at` has the index of each entry that a test refers to. The second play session is left open."""
    table = Table(server, seed=SEED, name="Дорога на Гарет")
    gm, player, other, spectator = table.gm, table.player, table.other, table.spectator
    at = SimpleNamespace()

    def play(name, answer):
        setattr(at, name, answer.entry.index)
        return answer

    alrik = table.character("Альрик", ALRIK, by=player)
    rolled = other.createCharacter(name="Bea", sheet={"dsa5Lite": {"rollAttributes": True}})
    bea = play("rolled_character", rolled).character.id
    orc = table.character("Orc", ORC)
    courage = {"dsa5Lite": {"stat": "courage"}}
    play("roll", player.roll(expression="d20"))
    play("gm_roll", gm.roll(expression="d20"))
    play("stat_roll", player.roll(expression="d6 + @courage", characterId=alrik))
    play("check", player.rollCheck(characterId=alrik, check=courage))
    sides = {
        "active": {"characterId": alrik, "check": courage},
        "passive": {"characterId": bea, "check": courage},
    }
    play("opposed", gm.rollOpposedCheck(**sides))
    play("blind", gm.roll(expression="d20", visibility="BLIND"))
    play("private", player.roll(expression="d20", visibility="PRIVATE"))
    play("revealed", other.roll(expression="d20", visibility="PRIVATE"))
    play("reveal", other.revealEntry(index=at.revealed))
    play("own_entropy", player.roll(expression="d20", entropy="lucky"))
    play("note", player.addNote(text="Мост обрушился 🎲\u2028\ue000"))
    play("second_note", gm.addNote(text="It rains."))
    play("adjustment", player.adjustCharacter(characterId=alrik, lifeChange=-2))
    play("void", gm.voidEntry(index=at.adjustment, reason="a slip"))
    play(
        "update", player.updateCharacter(characterId=alrik, sheet={"dsa5Lite": {"attributes": {"charm": 12}}})
    )

    joining = [{"characterId": alrik, "initiative": 30}, {"characterId": orc}]
    fight = play("encounter", gm.startEncounter(name="Ambush", combatants=joining)).encounter.id
    play("action", player.takeAction(characterId=alrik, label="shouts", free=True))
    play("blow", gm.attack(attackerId=alrik, targetIds=[orc], faces=[1, 6]))
    play("turn", player.nextTurn(encounterId=fight))
    play("attack", gm.attack(attackerId=orc, targetIds=[alrik], faces=[1]))
    play("resolution", player.resolveAttack(index=at.attack, choice={"dsa5Lite": {"defence": "NONE"}}))
    gm.resolveRound(encounterId=fight, orders=[])
    gm.endEncounter(encounterId=fight)
    play("cut", player.cutDice(entropy="clover"))
    play("after_cut", gm.roll(expression="d20"))
    play("closed", gm.nextPlaySession(title="The marsh"))
    play("unverified", player.roll(expression="d20"))
    play("last", gm.addNote(text="To be continued."))

    exports = {name: export(getattr(table, name)) for name in ("gm", "player", "other", "spectator")}
    ids = {"gm": gm.id, "player": player.id, "other": other.id, "spectator": spectator.id}
    return SimpleNamespace(table=table, at=at, exports=exports, ids=ids | {"alrik": alrik, "bea": bea})


def many_rolls(server):
    """Runs of bare rolls in two play sessions, and entries that look back at such rolls or change a sheet."""
    table = Table(server)
    hero = table.character("Alrik", ALRIK, exposure="OPEN")
    spy = table.character("Spy", ALRIK, exposure="HIDDEN")
    for session in range(2):
        for _ in range(4):
            first = table.gm.rollCheck(characterId=hero, check=COURAGE).entry.index
            table.gm.roll(expression="2d6")
            table.gm.roll(expression="d6", characterId=hero, faces=[3])
            table.gm.rollCheck(characterId=hero, check=COURAGE)
        table.gm.rollCheck(characterId=spy, check=COURAGE, reveal=True)
        table.gm.rollCheck(characterId=spy, check=COURAGE, visibility="BLIND")
        table.gm.voidEntry(index=first, reason=f"Out of turn {session}")
        table.gm.nextPlaySession()
    return table
