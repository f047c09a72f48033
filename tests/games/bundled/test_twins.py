"""One evening at two tables, whose monsters differ in secret. Players see only deeds differ."""

import random
from functools import partial

import pytest

from rollbook.base.errors import Refusal
from rollbook.base.language import Language
from rollbook.campaign.access import Viewer
from rollbook.campaign.beats import BeatKind
from rollbook.campaign.details.plays import Played
from rollbook.commands.moves.commands import run_command
from rollbook.commands.scenes.playing import Performance
from rollbook.games.custom.bundled import KEYS, bundled_source
from rollbook.games.custom.file.scene_parts import ScenePart
from rollbook.games.custom.game import game_of
from rollbook.referee.characters.changes import update_character
from tests.games.bundled.test_any_evening import EVENINGS, Evening, judge
from tests.harness.memory import play


def in_secret(game, twin, part):
    """Returns a monster with other life and other resources, and with abilities that it never uses."""
    if part.player:
        return part
    chance, stats = random.Random(f"{twin} {part.name}"), dict(part.stats)
    for stat in filter(None, map(game.stats.find, game.file.life.names if game.file.life else ())):
        stats[stat.key] = stats.get(stat.key, 3) + chance.randint(0, 2)
    stats |= {each.key: chance.randint(1, 4) for each in game.file.resources if chance.random() < 0.4}
    passive = [each.key for each in game.file.abilities if each.passive and each.triggers and not each.common]
    unused = [each for each in passive if chance.random() < 0.3][: not part.abilities]
    if game.file.free_abilities and twin:
        unused.append({"name": "Legend", "uses": 3, "refill": ["turn"]})
    return part.model_copy(update={"stats": stats, "abilities": (*part.abilities, *unused)})


def deeds(evening, entries):
    """Returns what may differ: rolls, blows, conditions, abilities that take effect, falls and turns."""
    state = evening.table.state
    done = [each.id for each in state.characters.values() if each.is_down(state.settings)]
    for data in (each.data for each in entries if each.audience is None):
        facts = data.facts()
        done += [(each.added_conditions, each.removed_conditions, each.new_terms) for each in facts.effects]
        done += [facts.awaiting, getattr(data, "after", None), getattr(data, "given", None)]
        done += [each.given for name in ("active", "passive") if (each := getattr(data, name, None))]
        for beat in data.beats if isinstance(data, Played) else ():
            heals = beat.effect and beat.effect.life_change > 0 and beat.cause and beat.cause.title
            if heals or beat.kind not in (BeatKind.CHANGE, BeatKind.NOTE):
                done.append(
                    (beat.rule, beat.steps, beat.reasons, beat.outcome, beat.target_number, beat.total)
                )
    return [each for each in done if each and each != ((), (), ())]


def seen(entries):
    return [each.data.model_dump() if each.audience is None else "sealed" for each in entries]


@pytest.mark.parametrize("key", KEYS)
def test_monsters_that_do_the_same_show_the_same(key):
    game, compared = game_of(bundled_source(key)), 0
    for seed in range(EVENINGS * 2):
        twins = [Evening(key, seed, partial(in_secret, game, twin)) for twin in (0, seed + 1)]
        for (one, asker), (other, _) in zip(*(each.play(25) for each in twins), strict=True):
            if isinstance(one, Refusal) and isinstance(other, Refusal):
                assert asker.is_gm or one.message == other.message
            elif isinstance(one, Refusal) or isinstance(other, Refusal):
                assert asker.is_gm, (one, other)
                break
            elif deeds(twins[0], one) != deeds(twins[1], other):
                break
            elif any(each.audience is None for each in one):
                assert seen(one) == seen(other), seed
                compared += 1
    assert compared > 10


def test_twins_are_asked_the_same_even_after_one_has_rolled_more_dice():
    twins = [Evening("yearZero", 6), Evening("yearZero", 6)]
    plays = [each.play(2) for each in twins]
    for each in plays:
        next(each)
    twins[0].random.randint(1, 6)
    for each in plays:
        next(each)
    assert twins[0].random.getstate() == twins[1].random.getstate()


@pytest.mark.parametrize(
    ("key", "changes", "note"),
    [
        ("forged", ["moderateHarm +2, severeHarm +1", "lesserHarm +1"], "No slot is left"),
        ("apocalypse", ["life -2", "life -1"], "past 9:00"),
    ],
)
def test_a_secret_note_is_sealed_and_so_is_its_absence(key, changes, note):
    shown = []
    for change, is_due in zip(changes, (True, False), strict=True):
        scene = ScenePart(cast=[{"name": "Ann", "player": True}], play=[])
        table = Performance(game_of(bundled_source(key)), scene).table
        [ann] = table.state.characters
        play(table, update_character, characterId=ann, exposure="NAME_ONLY")
        play(table, run_command, text=f"as Ann {change}")
        entries = play(table, run_command, text="damage 2 to Ann")
        assert (note in entries[-1].data.words(Language.EN)) == is_due
        shown.append(seen(entries))
        for member_id, member in table.state.members.items():
            judge(table, Viewer(member_id, member.role))
    assert shown[0] == shown[1]
