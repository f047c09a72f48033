"""What the verifier catches in a game with abilities: for a GM, and for a player who may read the sheet."""

import pytest

from rollbook.audit.verifier.faults import Fault
from tests.audit.evening import export
from tests.audit.forgery import Forgery, verify
from tests.referee.abilities.delve import Delve


@pytest.fixture(scope="module")
def played(server):
    """The troll breathes on the focused mage, who casts and then falls. Returns exports and indexes."""
    t = Delve(server)
    t.use(t.mage, "bless", t.knight)
    breath = t.use(t.troll, "breath", t.mage, faces=[4, 4, 3, 2])
    blast = t.use(t.mage, "fireball", t.troll, faces=[3, 3, 2])
    fall = t.gm.adjustCharacter(characterId=t.mage, setLife=0).entries[-1]
    return {"gm": export(t.gm), "player": export(t.other)}, breath.index, blast.index, fall.index


def beat(log, index, kind, place=0):
    return [each for each in log[index]["data"]["beats"] if each["kind"] == kind][place]


def a_better_save(log, breath, blast, fall):
    save = beat(log, breath, "ROLL", 1)
    save["steps"][-1]["value"] = save["total"] = 5


def a_passed_save(log, breath, blast, fall):
    beat(log, breath, "ROLL", 1).update(outcome="success", success=True)


def no_resistance(log, breath, blast, fall):
    harm = beat(log, breath, "HARM")
    harm["parts"][0].update(taken=8, defences=[])
    harm["total"], harm["effect"]["lifeChange"] = 8, -8


def no_price(log, breath, blast, fall):
    del log[blast]["data"]["beats"][0]


def no_test_of_focus(log, breath, blast, fall):
    data = log[breath]["data"]
    data["beats"] = [each for each in data["beats"] if "cause" not in each]
    log[breath]["dice"].pop()
    log[breath]["physical"] -= 1


def no_last_sequel(log, breath, blast, fall):
    del log.lines[fall]


def no_vulnerability(log, breath, blast, fall):
    harm = beat(log, blast, "HARM")
    harm["parts"][0].update(taken=6, defences=[])
    harm["total"], harm["effect"]["lifeChange"] = 6, -6


def no_save(log, breath, blast, fall):
    log[breath]["data"]["beats"].remove(beat(log, breath, "ROLL", 1))
    del log[breath]["dice"][2]
    log[breath]["physical"] -= 1


def an_easier_save(log, breath, blast, fall):
    save = beat(log, blast, "ROLL", 1)
    save["steps"][0]["value"] = save["targetNumber"] = 12


def a_chosen_difficulty(log, breath, blast, fall):
    log[breath]["data"]["use"]["inputs"] = [{"name": "difficulty", "value": 1}]


def forced_for_nothing(log, breath, blast, fall):
    log[blast]["data"]["use"]["forced"] = True
    no_price(log, breath, blast, fall)


def a_false_resistance(log, breath, blast, fall):
    harm = beat(log, blast, "HARM")
    harm["parts"][0].update(taken=6, defences=["RESISTANT", "VULNERABLE"])
    harm["total"], harm["effect"]["lifeChange"] = 6, -6


def a_lost_focus_kept(log, breath, blast, fall):
    beats = log[breath]["data"]["beats"]
    while beats[-1]["kind"] != "ROLL":
        beats.pop()


def a_gain_that_no_rule_gave(log, breath, blast, fall):
    beat(log, breath, "HARM")["effect"]["resourceChanges"] = [{"name": "slot2", "change": 1}]


@pytest.mark.parametrize(
    "forge",
    [
        no_save,
        an_easier_save,
        a_chosen_difficulty,
        forced_for_nothing,
        a_false_resistance,
        a_lost_focus_kept,
        a_gain_that_no_rule_gave,
    ],
)
def test_a_forgery_that_agrees_with_itself_is_caught_by_a_gm_at_its_entry(played, forge):
    exports, *indexes = played
    log = Forgery(exports["gm"])
    forge(log, *indexes)
    with pytest.raises(Fault) as caught:
        verify(log.signed())
    honest = Forgery(exports["gm"])
    assert [caught.value.index] == [each for each in indexes if log[each] != honest[each]]


@pytest.mark.parametrize("reader", ["gm", "player"])
@pytest.mark.parametrize(
    "forge", [a_better_save, a_passed_save, no_resistance, no_price, no_test_of_focus, no_last_sequel]
)
def test_a_forged_or_omitted_save_resistance_price_or_trigger_is_caught(played, reader, forge):
    exports, *indexes = played
    log = Forgery(exports[reader])
    verify(log.signed())
    forge(log, *indexes)
    with pytest.raises(Fault, match=r"by the sheets|wrong dice|is missing"):
        verify(log.signed())


def test_a_sealed_sheets_defences_are_checked_only_by_those_who_may_read_it(played):
    exports, *indexes = played
    logs = {reader: Forgery(each) for reader, each in exports.items()}
    for log in logs.values():
        no_vulnerability(log, *indexes)
    verify(logs["player"].signed())
    with pytest.raises(Fault, match="by the sheets"):
        verify(logs["gm"].signed())


@pytest.mark.parametrize("forge", [list.clear, lambda beats: beats[0].update(rule="undoing")])
def test_a_forged_secret_part_is_caught_by_a_gm(server, forge):
    t = Delve(server)
    t.gm.adjustCharacter(characterId=t.troll, resources=[{"name": "reaction", "set": 0}])
    t.fight(t.troll, t.knight)
    log = Forgery(export(t.gm))
    verify(log.signed())
    forge(log[t.gm.listEntries(last=1).nodes[0].index]["data"]["beats"])
    with pytest.raises(Fault, match="by the sheets"):
        verify(log.signed())
