"""What a file states is played, in whichever of the usual ways it is written."""

import json

import pytest

from tests.commands.rosters.test_rosters import send
from tests.commands.rosters.test_stat_blocks import tried
from tests.harness.apis import Json
from tests.harness.cast import stats

HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing damage"
BITE = {"name": "Bite", "desc": f"{HIT}."}
SPIT = "Each one there must make a DC 13 Dexterity saving throw, taking 7 (2d6) acid damage on a failed save."


def rats(table, *parts):
    """Reads each part in a file of its own, as the columns of one would be the other's twins."""
    return [tried(table, json.dumps([{"name": "Rat", "hp": 9, "ac": 12} | each]))[0] for each in parts]


def blocks(table, *endings):
    head = "Rat\nTiny beast, unaligned\nArmor Class 12\nHit Points 9\nSTR DEX CON INT WIS CHA\n9 9 9 9 9 9"
    return tried(table, "\n\n".join(f"{head}\n{each}" for each in endings))


def damage(rat):
    [weapon] = rat.sheet.weapons
    return (
        weapon.name,
        weapon.bonus,
        [(each.damage, each.get("type")) for each in (weapon, *weapon.get("extra", ()))],
    )


def test_saves_and_skills_are_read_from_any_list(fifth):
    read = rats(
        fifth,
        {"saves": [{"ability": "dex", "bonus": 3}], "skills": [{"skill": "Sleight of Hand", "value": "5"}]},
        {"saves": [{"dexterity": 3}], "skillsaves": [{"sleight of hand": 5}]},
        {"saving_throw_bonuses": {"dex": 3}, "skill_bonus_sleight_of_hand": 5},
        {"saves": "Con +1 Dex +3", "skills": "Sleight of Hand +5 (+7 at night, or drunk)"},
        {"saves": "+1 Con, +3 Dex", "skills_json": '{"sleight_of_hand": 5}'},
        {"statBlock": {"saves": "Dex +3", "skills": "Sleight of Hand +5", "actions": [BITE]}},
        {
            "proficiencies": [
                {"name": "Saving Throw: DEX", "value": 3},
                {"name": "Skill: Sleight of Hand", "value": 5},
            ]
        },
    )
    assert [(stats(each)["dexteritySave"], stats(each)["sleightOfHand"]) for each in read] == [(3, 5)] * 7


def test_scores_are_read_from_any_list(fifth):
    read = rats(
        fifth,
        {"stats": [3, 17, 10, 10, 10, 10]},
        {"abilities": [{"key": "str", "mod": -4, "score": 3}, {"key": "dex", "mod": 3, "score": 17}]},
    )
    nested = {"name": "Rat", "armor_class": 12, "hit_points": 9, "actions": [BITE]}
    read += tried(fifth, json.dumps(nested | {"ability_scores": {"strength": 3, "dexterity": 17}}))
    assert [(stats(each)["strength"], stats(each)["dexterity"]) for each in read] == [(3, 17)] * 3


def test_defences_are_read_wherever_they_stand(fifth):
    phrase = "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
    printed = {"damage_resistances": ["cold", "piercing"], "damage_resistances_display": phrase}
    read = rats(
        fifth,
        {"defenses": {"resistances": "cold; B/P/S from nonmagical attacks", "immunities": "fire prone"}},
        {
            "all": printed
            | {"damage_immunities": [{"name": "Fire"}], "condition_immunities": [{"name": "Prone"}]}
        },
        {
            "resist_cold": 1,
            "resist_acid": 0,
            "nonmagical resistance": True,
            "immune_fire": "x",
            "conditionImmune_prone": 1,
        },
        {"WRI": "Coldres, nonmagicalres, fireimmu, proneimmu"},
        {"resistances": "cold; damage from nonmagical weapons", "immunities": "fire, prone"},
    )
    read += blocks(fifth, f"Damage\nResistances {phrase} Damage Immunities fire\nCondition\nImmunities prone")
    for each in read:
        assert {*each.sheet.resistances} == {"cold", "nonmagical"}
        assert {*each.sheet.immunities} == {"fire", "prone"}


@pytest.mark.parametrize(
    ("phrase", "key"),
    [
        ("bludgeoning, piercing, and slashing from nonmagical/nonsilver weapons", "unsilvered"),
        ("damage from nonmagical, non-adamantine weapons", "notAdamantine"),
        ("non magical bludgeoning; piercing; and slashing (from a spell)", "nonmagical"),
    ],
)
def test_a_resistance_keeps_its_condition(fifth, phrase, key):
    assert rats(fifth, {"resistances": phrase})[0].sheet.resistances == [key]


def test_a_defence_that_is_not_played_is_told_of(fifth):
    content = 'name,resistances\nRat,"некротическая, fuego"'
    read = send(fifth.gm, content, dryRun=True).json(object_hook=Json)
    assert read.characters[0].sheet.resistances == ["necrotic"]
    assert "fuego" in read.warnings[0].message


def test_a_skill_that_is_only_ticked_is_trained(fifth):
    skills = [{"name": "Stealth", "proficient": True}, {"name": "Arcana", "proficient": False}]
    [rat] = rats(fifth, {"proficiencyBonus": 3, "skills": skills})
    assert (stats(rat)["stealth"], stats(rat)["arcana"]) == (3, 0)


def test_the_gear_of_a_character_of_dnd_beyond_is_not_taken_for_characters(fifth):
    shield = {"definition": {"name": "Shield", "armorClass": 2}}
    ida = {"name": "Ida", "baseHitPoints": 30, "removedHitPoints": 0, "inventory": [shield]}
    response = send(fifth.gm, json.dumps({"data": ida}), dryRun=True)
    assert response.is_client_error
    assert "D&D Beyond" in response.text


def test_two_halves_of_a_phrase_are_one_resistance(fifth):
    assert rats(fifth, {"WRI": "nonmagicalres, nonsilveredres"})[0].sheet.resistances == ["unsilvered"]


def test_an_attack_keeps_every_part_of_its_damage(fifth):
    fire = "3 (1d6) fire damage"
    bite = {"name": "Bite", "toHit": 4}
    parts = [{"dice": "1d6", "bonus": 2, "type": "piercing"}, {"dice": "1d6", "type": "Fire"}]
    flat = {
        "damage": "1d6",
        "modifier": 2,
        "type": "piercing",
        "extraDamage": "1d6",
        "extraDamageType": "fire",
    }
    charge = {"name": "Charge", "desc": "It hurts more after a run.", "attack_bonus": 0, "damage_dice": "2d8"}
    read = rats(
        fifth,
        {"actions": [bite | {"damage": parts}, charge]},
        {"attacks": [bite | flat]},
        {"actions": {"list": [{"title": "Bite", "body": f"{HIT} & {fire}."}]}},
        {"actions": [f"Bite - {HIT}, {fire}.", "Hide: It is gone."]},
        {"actions_json": json.dumps([{"name": "Bite", "desc": f"{HIT[6:]} (plus {fire})."}])},
    )
    endings = f", and the target takes {fire}.", f". The target also takes {fire}."
    read += blocks(fifth, *(f"Actions\nBite. {HIT}{each}" for each in endings))
    assert list(map(damage, read)) == [("Bite", 4, [("1d6+2", "piercing"), ("1d6", "fire")])] * 7


def test_damage_is_read_through_slips_and_not_past_a_condition(fifth):
    slipped, later = blocks(
        fifth,
        "Actions\nBite. Melee Weapon Attack: +4 to hit. Hit: 1 (1d4 — 1) peircing damage "
        "plus 3 (1d6) fire damage.",
        f"Actions\nBite. {HIT}, and the target takes 3 (1d6) fire damage when it next moves.",
    )
    assert (damage(slipped)[2], damage(later)[2]) == (
        [("1d4-1", None), ("1d6", "fire")],
        [("1d6+2", "piercing")],
    )


def test_a_save_keeps_its_damage_and_its_recharge(fifth):
    after = "On a failed save, it takes 7 (2d6) acid damage."
    read = blocks(
        fifth,
        f"Actions\nSpit (5-6). {SPIT.replace('13', 'l3')}",
        f"Actions\nSpit. Recharge 5-6. One foe makes a Dexterity saving throw against DC 13. {after}",
        "Actions\nSpit (Recharge 5-6). All make a DC 13 Dexterity save. "
        "A foe takes 7 (2d6) acid damage on a failure.",
        "Actions\nSpit (Recharge 5-6). All take 7 (2d6) acid damage, or half with a DC 13 Dexterity save.",
    )
    read += rats(fifth, {"actions": f"Bite. {HIT}. Spit (recharge 5-6, 15ft cone DEX DC 13 half 2d6 acid)."})
    read += rats(
        fifth,
        {"actions": "Bite +4 (1d6); Spit (5-6): 15 ft cone, DC 13 Dex, 2d6 acid, half on save"},
        {"actions": "Bite: +4 to hit, 5ft, 1d6. Spit (recharge 5-6, DEX save DC 13 or 7 (2d6) acid)."},
        {"legendary": [{"name": "Spit {@recharge 5}", "entries": [SPIT]}]},
        {"stats": {"legendaryActions": {"uses": 3, "options": [{"name": "Spit (5-6)", "desc": SPIT}]}}},
        {"abilities": "Spit (recharge 5-6, DC 13 Dex, 2d6 acid)"},
    )
    limits = {"usage": "Recharge 5-6"}, {"usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}
    read += rats(fifth, *({"actions": [{"name": "Spit", "desc": SPIT} | each]} for each in limits))
    for [spit] in (each.sheet.abilities for each in read):
        inputs = {each.name: each.dice or each.value for each in spit.inputs}
        assert (spit.name, spit.recharge, inputs["dc"], inputs["damage"]) == ("Spit", 5, 13, "2d6")


@pytest.mark.parametrize("spit", [{"desc": SPIT.replace("2d6", "Sd6")}, {"dc": 13, "damage": "2d6"}])
def test_a_save_whose_damage_is_not_played_is_told_of(fifth, spit):
    claw = {"name": "Claw", "attack": "+4", "damage": "1d6"}
    content = json.dumps([{"name": "Rat", "hp": 9, "actions": [claw, {"name": "Spit"} | spit]}])
    [warning] = send(fifth.gm, content, dryRun=True).json(object_hook=Json).warnings
    assert '"Spit" is only kept as text' in warning.message


def test_a_multiattack_is_counted_wherever_it_stands(fifth):
    read = rats(
        fifth,
        {"actions": [BITE], "multiattack": "It makes two Long Tooth or Short Claw attacks."},
        {"actions": [BITE, {"name": "Multi-attack", "desc": "It makes two attacks or hurls mud twice."}]},
        {"actions": f"Multiattack: 2 (bite + claw). Bite. {HIT}."},
        {"actions": f"Multiattack: 1 frightful presence + bite + 1 claw. Bite. {HIT}."},
        {"actions": f"Multiattack. The rat attacks with its bite and its claws. Bite. {HIT}."},
        {"actions": f"Multiattack. It makes two Bite at- tacks. Bite. {HIT}."},
        {"actions": "Multiattack (x2); Bite +4 (1d6)"},
        {"multiattack": "2 bites"},
        {"ability_1": "Multiattack. It makes two bite attacks, two claw attacks, or two tail attacks."},
    )
    assert [stats(each)["attacks"] for each in read] == [2] * 9


def test_spells_are_read_from_their_fields(fifth):
    casting = {
        "name": "Spellcasting",
        "headerEntries": ["It is a 3rd-level spellcaster (spell save {@dc 14})."],
    }
    casting |= {
        "spells": {"1": {"slots": 4, "spells": ["{@spell magic missile}"]}},
        "daily": {"2e": ["{@spell blur}"]},
    }
    [rat] = rats(fifth, {"spellcasting": [casting]})
    assert (stats(rat)["spellDC"], stats(rat)["slots1"]) == (14, 4)
    assert {("blur", 2), ("magic missile", None)} < {(each.name, each.uses) for each in rat.sheet.abilities}


def test_spells_are_read_from_shorthand(fifth):
    casting = "Spellcasting (3rd level wizard INT DC 14 +5): Cantrips fire bolt/light; 1st (4): shield/sleep"
    rat, *others = rats(
        fifth,
        {"traits": f"Keen Smell; {casting}; Magic Resistance."},
        {"spells": "shield/sleep"},
        {"spells": "At will: shield; 1/day: sleep"},
        {"traits": "Spells: shield, sleep"},
        {"spellcasting": [{"name": "Spellcasting", "will": ["shield"], "daily": {"1e": ["sleep"]}}]},
    )
    assert [stats(rat)[key] for key in ("level", "spellDC", "spellAttack", "slots1")] == [3, 14, 5, 4]
    assert [each.name for each in rat.sheet.abilities] == [
        *("Keen Smell", "Spellcasting", "Magic Resistance"),
        *("fire bolt", "light", "shield", "sleep"),
    ]
    for other in others:
        assert [each.name for each in other.sheet.abilities[-2:]] == ["shield", "sleep"]


def test_an_action_is_not_taken_for_part_of_the_one_before(fifth):
    read = rats(
        fifth,
        {"actions": [BITE, {"name": "Hot spit", "desc": SPIT.replace("2d6", "l2d6")}]},
        {"actions": f"Bite. {HIT}. Hot spit (Recharge 6). {SPIT.replace('2d6', '12d6')}"},
    )
    for [spit] in (each.sheet.abilities for each in read):
        assert (spit.name, {each.name: each.dice for each in spit.inputs}["damage"]) == ("Hot spit", "12d6")


def test_a_book_that_is_kept_as_json_is_read(fifth):
    scores = {"table": {key: ["12 (+1)"] for key in ("STR", "DEX", "CON", "INT", "WIS", "CHA")}}
    lines = ["*Tiny beast, unaligned*", "**Armor Class** 12", "**Hit Points** 9 (2d8)", scores, "**Actions**"]
    block = {"content": [*lines, f"***Bite.*** {HIT}."]}
    read = tried(fifth, json.dumps({"Vermin": {"content": "They gnaw.", "Rat": block, "Vole": block}}))
    assert [(each.name, stats(each)["wisdom"], damage(each)) for each in read] == [
        (name, 12, ("Bite", 4, [("1d6+2", "piercing")])) for name in ("Rat", "Vole")
    ]


def test_the_apis_fields_say_what_its_text_leaves_out(fifth):
    innate = {"name": "Innate Spellcasting", "desc": "It can innately cast blur, needing nothing."}
    innate["spellcasting"] = {"spells": [{"usage": {"type": "per day", "times": 1}}]}
    rat = {
        "name": "Rat",
        "armor_class": 12,
        "hit_points": 9,
        "actions": [BITE],
        "special_abilities": [innate],
    }
    [rat] = tried(
        fifth, json.dumps(rat | {"proficiencies": [{"proficiency_name": "Skill: Stealth", "value": 6}]})
    )
    assert (stats(rat)["stealth"], rat.sheet.abilities[-1].uses) == (6, 1)


def test_a_page_with_broken_lines_is_no_table(fifth):
    page = "Change any\nmonster, if you like.\nRat\nTiny beast, unaligned\nArmor Class 12\nHit Points 9\n"
    [rat] = tried(fifth, f"{page}STR DEX CON INT WIS CHA\n9 9 9 9 9 9\nSkills Perception +3, Stealth\n+6")
    assert (rat.name, stats(rat)["stealth"]) == ("Rat", 6)


def test_legendary_resistance_is_the_games_own_with_its_uses_and_its_text(fifth):
    text = "Legendary Resistance (2/Day). If the rat fails a saving throw, it may succeed instead."
    [rat] = blocks(fifth, f"{text}\nActions\nBite. {HIT}.")
    [own] = (each for each in rat.abilities if not each.common)
    assert (own.name, own.maxUses, own.text) == ("legendaryResistance", 2, text)
