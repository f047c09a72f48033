import json

import pytest

from rollbook.commands.rosters.formats import prose
from rollbook.commands.rosters.formats.prose import Save
from tests.commands.rosters.test_rosters import made, send
from tests.commands.rosters.test_stat_blocks import playing, tried
from tests.harness.cast import stats

SCORES = {"str": 18, "dex": 12, "con": 16, "int": 6, "wis": 11, "cha": 8}
BITE = (
    "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 13 (2d8 + 4) piercing damage plus 3 (1d6) "
    "acid damage, and the target must make a DC 13 Constitution saving throw, taking 7 (2d6) poison "
    "damage on "
    "a failed save, or half as much damage on a successful one."
)
BREATHS = (
    "It picks one.\nMud Breath. Whoever is in the mud must succeed on a DC 14 Dexterity saving throw or take "
    "7 (2d6) acid damage plus 2 (1d4) cold damage and be knocked prone.\nFog Breath. Whoever is in the "
    "fog must "
    "succeed on a DC 12 Wisdom saving throw or be blinded for 1 minute."
)
MAGIC = (
    "It is a 5th-level spellcaster (spell save DC 12, +5 to hit with spell attacks).\n"
    "Cantrips (at will): fire bolt\n1st level (3 slots): bless, magic missile\n2/day each: fireball"
)
ACTIONS = {
    "Multiattack": "It makes three attacks: two with its bite, and one as it likes.",
    "Bite": BITE,
    "Breath Weapons (Recharge 5-6)": BREATHS,
}
API = {
    "name": "Marsh Drake",
    "url": "/api/monsters/marsh-drake",
    "type": "dragon",
    "armor_class": [
        {"type": "natural", "value": 17},
        {"type": "spell", "value": 19, "spell": {"name": "Mire"}},
    ],
    "hit_points": 85,
    **{prose.ABILITIES[key]: score for key, score in SCORES.items()},
    "proficiencies": [
        {"value": 4, "proficiency": {"name": "Saving Throw: DEX"}},
        {"value": 7, "proficiency": {"name": "Skill: Stealth"}},
    ],
    "damage_resistances": ["cold", "bludgeoning, piercing, and slashing from nonmagical weapons"],
    "condition_immunities": [{"name": "Prone"}],
    "special_abilities": [{"name": "Spellcasting", "desc": MAGIC}],
    "actions": [
        *({"name": name, "desc": ACTIONS[name]} for name in ("Multiattack", "Bite")),
        {"name": "Breath Weapons", "desc": BREATHS, "usage": {"min_value": 5}},
    ],
}
CREATURE = {
    "Name": "Marsh Drake",
    "Type": "Large dragon, unaligned",
    "HP": {"Value": 85, "Notes": "(10d10+30)"},
    "AC": {"Value": 17},
    "Abilities": {key.title(): score for key, score in SCORES.items()},
    "Saves": [{"Name": "Dex", "Modifier": 4}],
    "Skills": [{"Name": "Stealth", "Modifier": 7}],
    "DamageResistances": ["cold", "bludgeoning", "piercing", "and slashing from non-magical attacks"],
    "ConditionImmunities": ["prone"],
    "Traits": [{"Name": "Spellcasting", "Content": MAGIC}],
    "Actions": [{"Name": name, "Content": text} for name, text in ACTIONS.items()],
}
NPC = {
    "name": "Marsh Drake",
    "type": "npc",
    "system": {
        "abilities": {
            key: {"value": score, "proficient": int(key == "dex")} for key, score in SCORES.items()
        },
        "attributes": {"ac": {"calc": "natural", "flat": 17}, "hp": {"value": 3, "max": 85}},
        "details": {"cr": 5, "type": {"value": "dragon"}},
        "skills": {"ste": {"value": 2}},
        "traits": {
            "dr": {"value": ["cold", "bludgeoning", "piercing", "slashing"], "bypasses": ["mgc"]},
            "ci": {"value": ["prone"]},
        },
    },
    "items": [
        {"name": name, "type": "feat", "system": {"description": {"value": text.replace("\n", "<br>")}}}
        for name, text in ({"Spellcasting": MAGIC} | ACTIONS).items()
    ],
}
TEXT = f"""\
Marsh Drake
Large dragon, unaligned
Armor Class 17 (thick hide)
Hit Points 85 (10d10 + 30)
STR DEX CON INT WIS CHA
18 (+4) 12 (+1) 16 (+3) 6 (−2) 11 (+0) 8 (−1)
Saving Throws Dex +4
Skills Stealth +7
Damage Resistances cold; bludgeoning, piercing, and
slashing from nonmagical attacks
Condition Immunities prone
Challenge 5 (1,800 XP)
Spellcasting. {MAGIC}
Actions
""" + "\n".join(f"{name}. {text}".replace("DC 13 ", "DC 13\n") for name, text in ACTIONS.items())
MARKDOWN = f"""\
# Beasts of the fen
> ## Marsh Drake
> *Large dragon, unaligned*
> - **AC** 17
> - **HP** 85
>
> | | | Mod | Save |
> |--|--|--|--|
> | Str | 18 | +4 | +4 |
> | Dex | 12 | +1 | +4 |
> | Con | 16 | +3 | +3 |
> | Int | 6 | -2 | -2 |
> | Wis | 11 | +0 | +0 |
> | Cha | 8 | -1 | -1 |
> - **Skills** Stealth +7
> - **Resistances** cold, nonmagical bludgeoning, piercing, and slashing
> - **Immunities** prone
>
> ***Spellcasting.*** {MAGIC}
> ### Actions
""" + "\n\n".join(f"> ***{name}.*** {text}" for name, text in ACTIONS.items())
FLAT = {
    "name": "Marsh Drake",
    "type": "dragon",
    "AC": 17,
    "HP": 85,
    **SCORES,
    "saves": "Dex +4",
    "skills": "Stealth +7",
    "resistances": "cold; bludgeoning, piercing, slashing from nonmagical",
    "immunities": "prone",
    "Traits": f"Spellcasting. {MAGIC}",
    "Actions": "".join(f"<p><b>{name}.</b> {text}</p>" for name, text in ACTIONS.items()),
}
FILES = {
    "one of the API": json.dumps(API),
    "a list of the API": json.dumps([API]),
    "a creature": json.dumps(CREATURE),
    "an old export": json.dumps({"ImprovedInitiative.Creatures.x": json.dumps(CREATURE)}),
    "an NPC": json.dumps(NPC),
    "text": TEXT,
    "Markdown": MARKDOWN,
    "a table with prose": json.dumps([FLAT]),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_monster(fifth, kind):
    [drake] = tried(fifth, FILES[kind])
    wanted = {"armourClass": 17, "hitPoints": 85, "strength": 18, "intelligence": 6, "dexteritySave": 4}
    wanted |= {"stealth": 7, "attacks": 3, "spellDC": 12, "spellAttack": 5, "slots1": 3, "level": 5}
    assert {key: stats(drake)[key] for key in wanted} == wanted
    sheet, [bite] = drake.sheet, drake.sheet.weapons
    assert (drake.name, sheet.kinds, sheet.immunities) == ("Marsh Drake", ["dragon"], ["prone"])
    assert sorted(sheet.resistances) == ["cold", "nonmagical"]
    assert (bite.bonus, bite.damage, bite.extra[0].type, bite.text) == (6, "2d8+4", "acid", BITE)
    assert [(each.name, each.get("uses"), each.get("recharge")) for each in sheet.abilities] == [
        *((name, None, None) for name in ("Spellcasting", "Multiattack", "Bite poison")),
        ("Breath Weapons", None, 5),
        *((name, None, None) for name in ("Mud Breath", "Fog Breath", "fire bolt", "bless", "magic missile")),
        ("fireball", 2, None),
    ]


def test_its_actions_play_as_printed_and_its_breaths_share_a_recharge(server):
    table = playing(server, "fifthEdition")
    [drake] = made(table.gm, TEXT)
    ox = table.character("Ox", {"stats": [{"name": "HP", "value": 99}]})

    def life_after(text, *faces):
        table.gm.runCommand(text=text, characterId=drake.id, faces=list(faces), reveal=True)
        return table.gm.getCharacter(characterId=ox).life

    assert life_after("bite at Ox", 4, 1, 2, 3) == 99 - 7 - 3
    assert life_after("bite poison", 4, 5, 13) == 89 - 4
    table.gm.startEncounter(
        combatants=[{"characterId": drake.id, "initiative": 9}, {"characterId": ox, "initiative": 1}]
    )
    assert life_after("mud breath at Ox", 1, 2, 4, 13) == 85 - 3 - 4
    with pytest.raises(Exception, match="Breath Weapons"):
        life_after("fog breath at Ox", 1)


def item(name, kind, effects=(), **system):
    return {"_id": name, "name": name, "type": kind, "system": system, "effects": list(effects)}


def effect(key, value, **more):
    return {"transfer": True, "changes": [{"key": f"system.{key}", "mode": 2, "value": value}], **more}


def hero(*items, **attributes):
    abilities = {key: {"value": score} for key, score in (SCORES | {"dex": 16}).items()}
    gains = [{"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 2, "4": "avg", "5": "avg"}}]
    casting = {"progression": "half", "ability": "cha"}
    system = {"abilities": abilities, "attributes": {"ac": {"calc": "default"}, **attributes}}
    system["traits"] = {"weaponProf": {"value": ["mar"]}}
    knight = item("Knight", "class", levels=5, hitDice="d10", advancement=gains, spellcasting=casting)
    return json.dumps({"name": "Ida", "type": "character", "system": system, "items": [knight, *items]})


def test_a_foundry_hero_has_what_foundry_derives(fifth):
    base = {"number": 1, "denomination": 8, "types": ["slashing"]}
    sword = {"damage": {"base": base}, "activities": {"a": {"type": "attack"}}, "magicalBonus": 1}
    file = hero(
        item("Scales", "equipment", equipped=True, type={"value": "medium"}, armor={"value": 14, "dex": 2}),
        item("Shield", "equipment", equipped=True, type={"value": "shield"}, armor={"value": 2}),
        item("Ring", "equipment", [effect("attributes.ac.bonus", "1")], equipped=True, attunement="required"),
        item(
            "Guard",
            "feat",
            [effect("attributes.ac.bonus", "+1"), effect("attributes.ac.bonus", "5", disabled=True)],
        ),
        item("Sword", "weapon", type={"value": "martialM"}, properties=["ver"], **sword),
        item("Sling", "weapon", actionType="rwak", damage={"parts": [["1d4 + @mod", "bludgeoning"]]}),
        item("Extra Attack", "feat"),
        hp={"bonuses": {"level": "1"}},
        init={"bonus": "@prof"},
    )
    [ida] = tried(fifth, file)
    wanted = {"armourClass": 19, "hitPoints": 30 + 5 * 4, "initiativeBonus": 6, "attacks": 2, "slots2": 2}
    assert {key: stats(ida)[key] for key in wanted} == wanted
    assert [(each.name, each.bonus, each.damage) for each in ida.sheet.weapons] == [
        ("Sword", 8, "1d8+5"),
        ("Sword two-handed", 8, "1d10+5"),
        ("Sling", 3, "1d4+3"),
    ]


def test_a_legendary_action_of_foundry_that_makes_another_attack_is_no_weapon(fifth):
    def attack(name, time, dice, text=""):
        fields = {
            "activation": {"type": time},
            "damage": {"parts": [[dice, ""]]},
            "description": {"value": text},
        }
        return item(name, "weapon", actionType="mwak", **fields)

    items = [
        attack("Tail", "action", "2d8"),
        attack("Swipe", "legendary", "1d8", "It makes one tail attack."),
        attack("Взмах", "legendary", "2d8"),
        attack("Stomp", "legendary", "1d4"),
    ]
    [drake] = tried(fifth, json.dumps(NPC | {"items": items}))
    assert [each.name for each in drake.sheet.weapons] == ["Tail", "Stomp"]
    assert [each.name for each in drake.sheet.abilities] == ["Swipe", "Взмах"]


def test_foundry_keeps_the_count_of_legendary_resistance_on_its_actor(fifth):
    system = NPC["system"] | {"resources": {"legres": {"value": 1, "max": 5}}}
    [drake] = tried(
        fifth, json.dumps(NPC | {"system": system, "items": [item("Legendary Resistance", "feat")]})
    )
    assert [(each.get("like"), each.uses) for each in drake.sheet.abilities] == [(None, 5)]


def test_a_hero_of_improved_initiative_adds_its_modifier_to_dexterity(fifth):
    block = CREATURE | {
        "Player": "player",
        "Challenge": "Bard 2, Monk 1",
        "InitiativeModifier": 5,
        "Traits": [],
    }
    [ida] = tried(fifth, json.dumps({"PersistentCharacters.x": {"Name": "Ida", "StatBlock": block}}))
    assert (ida.name, stats(ida)["level"], stats(ida)["initiativeBonus"]) == ("Ida", 3, 6)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (json.dumps({"results": [{"name": "Imp", "url": "/api/monsters/imp"}]}), "lacks hit points"),
        (json.dumps([CREATURE, {"Name": "Imp"}]), "Imp"),
        (json.dumps(CREATURE | {"InitiativeModifier": "high"}), "InitiativeModifier"),
        (json.dumps(item("Rope", "loot", weight=1)), "loot"),
        (hero(ac={"calc": "custom", "formula": "10 + @luck"}), "@luck"),
        (TEXT.replace("18 (+4) ", ""), "six abilities"),
        (TEXT.replace("Hit Points", "Vigour"), "Hit Points"),
        (TEXT.removeprefix("Marsh Drake\n"), "no name"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_its_cause(fifth, file, cause):
    response = send(fifth.gm, file, dryRun=True)
    assert response.is_client_error
    assert cause in response.text


@pytest.mark.parametrize(
    "file",
    [
        json.dumps([{"name": "Imp", "url": "/api/monsters/imp"}, API]),
        json.dumps([{"Name": "Imp"}, CREATURE]),
        json.dumps([item("Imp", "loot", weight=1), NPC]),
        *(
            f"{TEXT.replace('Marsh Drake', 'Imp').replace(right, wrong)}\n{TEXT}"
            for right, wrong in [("18 (+4) ", ""), ("Armor Class", "Hide"), ("Hit Points", "Vigour")]
        ),
    ],
    ids=range(6),
)
def test_a_block_that_cannot_be_read_is_a_row_that_can_be_left_out(fifth, file):
    [fault] = send(fifth.gm, file, preview=True).json()["faults"]
    assert fault.startswith("Row 1: ")
    assert [each.name for each in tried(fifth, file, skip="Imp")] == ["Marsh Drake"]


def test_a_long_text_is_kept_whole_or_refused(fifth):
    song, lore = "It hums. " * 1300 + "Then it stops.", "Mud. " * 2000 + "Reeds."
    long = API | {"desc": lore, "actions": [{"name": "Song", "desc": song}]}
    [drake] = tried(fifth, json.dumps(long))
    assert song in drake.description
    assert lore in drake.description
    assert "30,000" in send(fifth.gm, json.dumps(long | {"desc": lore * 3}), dryRun=True).text


@pytest.mark.parametrize(
    ("hit", "wanted"),
    [
        ("1 piercing damage.", ["1 piercing"]),
        ("The target is stuck fast.", ["0"]),
        ("4 (1d6 + 1) fire damage, plus 2 (1d4) fire damage if it had advantage.", ["1d6+1 fire"]),
        (
            "4 (1d8) slashing damage, or 5 (1d10) slashing damage if used with two hands, plus 2 (1d4) "
            "fire damage.",
            ["1d8 slashing + 1d4 fire", "1d10 slashing + 1d4 fire"],
        ),
        ("1d8 + 2 + the spell's level force damage.", []),
    ],
)
def test_a_hit_deals_only_what_it_always_deals(hit, wanted):
    attacks = prose.attacks_in(f"Melee Attack Roll: +3, reach 5 ft. Hit: {hit}")
    assert [prose.written(each.damage) for each in attacks] == wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "Wisdom Saving Throw: DC 11, one foe. Failure: 7 (2d6) Psychic damage. Success: Half damage.",
            Save(11, "wisdom", (("2d6", "psychic"),), half=True),
        ),
        (
            "Pass a DC 9 Strength saving throw or take 3 (1d6) acid damage at the start of each turn.",
            Save(9, "strength"),
        ),
        ("Its prey takes 3 (1d6) acid damage. It must pass a DC 9 Strength saving throw or let go.", None),
        ("Foes make a DC 9 Dexterity saving throw, taking 22 (Sd8) acid damage on a failed save.", None),
    ],
)
def test_a_save_deals_only_what_a_failure_brings_at_once(text, wanted):
    assert prose.save_in(text) == wanted
