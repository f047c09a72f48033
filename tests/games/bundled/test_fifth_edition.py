"""What the scenes beside this cannot say of the fifth edition: all its spells at once, and requests."""

from functools import partial

import pytest

from rollbook.base.errors import RuleViolation
from rollbook.base.language import Language
from rollbook.commands.moves.commands import RunCommandInput, run_command
from rollbook.commands.scenes.memory import GM
from rollbook.games.custom.bundled import bundled_source
from rollbook.games.custom.game import game_of
from rollbook.games.custom.sheet_shapes import CustomOptions
from rollbook.referee.characters import adjustments
from rollbook.referee.characters.adjustments import adjust_character
from tests.games.bundled.test_any_evening import judge
from tests.harness.memory import character, new_table, play


@pytest.mark.parametrize("base", range(10))
def test_every_spell_is_cast_by_its_name_and_spends_one_slot_of_its_level(base):
    game, table = game_of(bundled_source("fifthEdition")), new_table("custom")
    settings = table.state.settings = table.state.settings.but(options=CustomOptions(source=game.source))
    spells = [
        each
        for each in game.file.abilities
        if "spell" in each.tags and each.filling["base"].text == str(base) and not each.reacts
    ]
    stats = [{"name": name, "value": 9999} for name in ("hitPoints", *(f"slots{n}" for n in range(1, 10)))]
    sheet = {"stats": stats, "abilities": [{"name": each.key} for each in spells]}
    for language, verb in (Language.EN, "cast"), (Language.RU, ""):
        mage = character(table, f"Mage {language}", sheet)
        for spell in spells:
            aim = f"at Mage {language}" if spell.attack or spell.save or spell.shots else ""
            request = RunCommandInput(text=f"{verb} {spell.called(language)} {aim}", character_id=mage)
            entry, *_ = table.play(run_command, request, further=lambda sides: sides)
            assert entry.data.use.key == spell.key
        spent = {
            each.name: each.max - each.value
            for each in table.state.characters[mage].resources(settings)
            if each.name.startswith("slot")
        }
        assert spent == {f"slot{n}": len(spells) * (n == base) for n in range(1, 10)} and spells


def test_the_dead_gain_life_by_hand_only_as_they_come_back_but_an_older_log_still_verifies(monkeypatch):
    table = new_table("custom")
    table.state.settings = table.state.settings.but(
        options=CustomOptions(source=bundled_source("fifthEdition"))
    )
    ann = character(table, "Ann", {"stats": [{"name": "hitPoints", "value": 20}]})
    adjust = partial(play, table, adjust_character, characterId=ann)
    adjust(setLife=0)
    for more in {"lifeChange": 5}, {"setLife": 5}:
        with pytest.raises(RuleViolation, match="gains no life"):
            adjust(**more)
    with monkeypatch.context() as before:
        before.setattr(adjustments, "_require_alive", lambda *_: None)
        adjust(lifeChange=1)
    adjust(setLife=5, removeConditions=["dead"])
    held = table.state.characters[ann]
    assert (held.life(table.state.settings), held.conditions) == (5, ())
    judge(table, GM)
