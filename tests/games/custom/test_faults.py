"""The faults of files of the second format."""

from random import Random

import pytest

from rollbook.base.errors import InvalidInput
from rollbook.base.validation import parse_input
from rollbook.commands.scenes.playing import Performance
from rollbook.commands.scenes.reviewing import review_file
from rollbook.games.custom.game import game_of
from rollbook.games.registry import bundled_games
from rollbook.referee.abilities.uses import UseAbilityInput, use_ability
from tests.games.custom.mangling import mangled, play_at_random
from tests.harness.random_moves import LANTERNS
from tests.referee.abilities.delve import SOURCE

TOP = 'format = "rollbook-game/2"\nname = "Small"\n'
REST = '{ on = "longRest", do = { refill = "life" } }'
SURGE = 'key = "surge", actions = -1'
TWICE = 'key = "c"\noutcomes = [{ key = "o", do = [{ check = "c" }, { check = "c" }] }]'
INSPIRED = "{ add = 2, once = true }"


def faults(source):
    found = review_file(source).faults
    assert all(each.text.ru != each.text.en for each in found)
    return [(each.line, each.text.en) for each in found]


@pytest.mark.parametrize(
    ("right", "wrong", "saying"),
    [
        ('"d4 + @level"', '"d4 + @levle"', 'Did you mean "level"'),
        ('"d4 + @level"', '"d@level"', "d(@level)"),
        ('"d4 + @level"', '"@leveld4"', "(@level)d4"),
        ('"d4 + @level"', '"8 / @level"', "max(1, …)"),
        ('"d4 + @level"', '"@amount"', 'no name "amount"'),
        ("is(hit) or", "is(hitt) or", 'Did you mean "hit"'),
        ("is(critical)", "is(silvered)", "weaponTags"),
        ("has(target.undead)", "has(target.undaed)", 'Did you mean "target.undead"'),
        ('on = ["attack", "save"]', 'on = ["attack", "saev"]', 'Did you mean "save"'),
        (INSPIRED, '{ add = 2, to = "gaurd" }', "No formula reads @bonus.gaurd"),
        ("@die + 5 + @modifiers", "@die + @bonus.aim", 'No bonus has to = "aim"'),
        (INSPIRED, '{ add = "@modifiers" }', "A bonus cannot read @modifiers"),
        (INSPIRED, '{ add = "@power" }', 'a sheet may lack "power"'),
        ("{ temporary = 5 }", "{ temporary = 5, heal = 1 }", "Part it into lines"),
        ("{ temporary = 5 }", '{ when = "@life > 0" }', "does nothing"),
        ("{ temporary = 5 }", "{ temporary = 5, rounds = 2 }", '"rounds" needs "add"'),
        ("{ temporary = 5 }", '{ temporary = 5, to = "source" }', 'no party here "source"'),
        ("{ temporary = 5 }", '{ temporary = 5, on = "hit" }', 'no outcome "hit"'),
        ("{ temporary = 5 }", '{ change = { "spot{level}" = 1 } }', 'the form "spot{level}"'),
        ("{ temporary = 5 }", '{ check = "test" }', "reads @stat"),
        ("{ temporary = 5 }", '{ check = "press" }', "only follows"),
        ("{ temporary = 5 }", '{ check = "might" }', 'no check or rolled stat "might"'),
        ("{ temporary = 5 }", '{ check = "grit", using = { dc = 1 } }', 'no input "dc"'),
        (
            'each = { on = "hit", damage = "d6"',
            'each = { on = "failure", damage = "d6"',
            'no outcome "failure"',
        ),
        (
            'd6", type = "fire" } },\n  { key = "rays"',
            'd6", type = "fier" } },\n  { key = "rays"',
            'mean "fire"',
        ),
        ('until = "turnStart"', 'until = "turnBegin"', 'no ending "turnBegin"'),
        ('add = "blessed", while', 'add = "blesed", while', 'Did you mean "blessed"'),
        ('implies = "helpless"', 'implies = "helples"', 'Did you mean "helpless"'),
        ('immune = "healing"', 'immune = "heeling"', 'Did you mean "healing"'),
        ('max = 3, refill = "session"', 'max = 3, refill = "sesion"', 'Did you mean "session"'),
        ('of = "marks"', 'of = "mark"', 'Did you mean "marks"'),
        (REST, REST.replace("longRest", "longRests"), 'Did you mean "longRest"'),
        (REST, '{ on = "damaged", do = { damage = "d4" } }', "without end"),
        (
            REST,
            '{ on = ["gained", "lost"], of = "held", do = [{ add = "held" }, { remove = "held" }] }',
            "without end",
        ),
        (REST, '{ on = "raised", of = "blowsMade", do = { change = { blowsMade = 1 } } }', "without end"),
        (
            '[[checks]]\nkey = "mightTest"',
            f'[[checks]]\n{TWICE}\n[[checks]]\nkey = "mightTest"',
            "than 50 rolls",
        ),
        (SURGE, f'{SURGE}, like = "lunge"', 'Put "lunge" first'),
        (SURGE, f'{SURGE}, like = "surge"', "no circle"),
        (SURGE, f'{SURGE}, save = "grit", attack = "bolt"', '"save" cannot go with "attack"'),
        (SURGE, f"{SURGE}, recharge = 7", "1 to 6"),
        (SURGE, f"{SURGE}, with = {{ base = 1 }}", 'no input "base"'),
        (SURGE, f'{SURGE}, like = "spell", with = {{ base = "@level" }}', "in a circle"),
        (SURGE, 'key = "luck", actions = -1', "taken already"),
        ('"edge() = ', '"loop() = loop()", "edge() = ', "never itself"),
        ('"total = d20"', '"total = d20 + @inFight"', "only in an attack"),
        ('"@level >= @base"', '"@level >= @bsae"', 'Did you mean "base"'),
        ('"@level >= @base"', '"@level == @base"', 'Write "=" in place of "=="'),
        ('"@level >= @base"', '"@level > 0 && @base > 0"', 'Write "and"'),
        ('"@level >= @base"', '"!has(held)"', 'Write "not"'),
        ('"@level >= @base"', '"0 < @level <= 9"', '"< @level and @level <="'),
        (REST, REST.replace("longRest", "bedtime"), '"turnStart"'),
        (REST, REST.replace('"life"', '"life", secret = true'), "note"),
        (SURGE, f'{SURGE}, first = {{ note = "Hush.", secret = true }}', "only in a trigger"),
        (SURGE, f"{SURGE}, common = True", "true or false"),
        (SURGE, f'{SURGE}, spend = "luck"', "{ name = value }"),
        (SURGE, f"{SURGE}, life = 9", "move it above"),
        (
            '{ key = "power" }',
            '{ key = "power", resistedBy = "guard" }',
            "can be opposed",
        ),
    ],
)
def test_a_fault_is_told_once_at_its_line_with_a_cure(right, wrong, saying):
    [(line, text)] = faults(SOURCE.replace(right, wrong, 1))
    assert (line, saying in text) == (SOURCE[: SOURCE.index(right)].count("\n") + 1, True), text


@pytest.mark.parametrize(
    "trigger",
    [
        '{ on = "damaged", when = "@amount > 1", do = { damage = 1 } }',
        '{ on = "raised", of = "luck", do = { change = { luck = 1 } } }',
        '{ on = "damaged", do = { heal = 1 } }',
        '{ on = "gained", of = "held", do = { remove = "held" } }',
    ],
)
def test_a_chain_that_can_end_is_no_fault(trigger):
    assert faults(SOURCE.replace(REST, trigger)) == []


def test_a_key_of_the_second_format_in_a_file_of_the_first_says_which_it_needs():
    source = LANTERNS.replace("actions = 1", 'actions = 1\nrests = [{ key = "nap" }]', 1)
    assert [text for _, text in faults(source)] == [
        '"rests" needs format = "rollbook-game/2". Write that at the top.'
    ]


def test_a_misspelt_format_is_the_only_fault_of_a_file_with_named_formulas():
    [(_, text)] = faults(SOURCE.replace("rollbook-game/2", "rollbook/2", 1))
    assert "rollbook-game/2" in text


@pytest.mark.parametrize(
    ("inputs", "saying"),
    [('{ type = "fier" }', 'Did you mean "fire"'), ('{ damage = "d6 + @damage" }', "Write those dice out")],
)
def test_a_sheet_cannot_fill_a_pattern_with_what_means_nothing_there(inputs, saying):
    cast = f'{{ name = "Imp", abilities = [{{ name = "Spit", like = "blast", inputs = {inputs} }}] }}'
    [(_, text)] = faults(f"{SOURCE}[[scenes]]\ncast = [{cast}]\nplay = []")
    assert saying in text


def test_a_use_with_a_word_that_means_nothing_is_refused():
    cast = '{ name = "Imp", abilities = [{ name = "Spit", like = "blast" }] }'
    table = Performance(
        game := game_of(f"{SOURCE}[[scenes]]\ncast = [{cast}]\nplay = []"), game.file.scenes[0]
    ).table
    asked = {"characterId": "1", "ability": "Spit", "inputs": [{"name": "type", "word": "fier"}]}
    with pytest.raises(InvalidInput, match='Did you mean "fire"'):
        table.play(use_ability, parse_input(UseAbilityInput, asked))


@pytest.mark.parametrize("amount", ["@lfie", "1 / 0"])
def test_a_patterns_fault_is_told_once_however_many_are_like_it(amount):
    pattern = f'patterns = [{{ key = "p", each = {{ heal = "{amount}" }} }}]\n'
    heirs = numbered('{ key = "a#", like = "p" }', 300)
    assert [line for line, _ in faults(f"{TOP}{pattern}abilities = [{heirs}]")] == [3]


def numbered(template, count):
    return ", ".join(
        template.replace("#", str(each)).replace("^", str(each - 1)) for each in range(1, count + 1)
    )


DOUBLING = numbered('{ key = "i#", default = "@i^ + @i^" }', 29)


@pytest.mark.parametrize(
    ("body", "saying"),
    [
        (f"""abilities = [{numbered('{ key = "a#" }', 1001)}]""", "There are 1001, and the most is 1000."),
        (f"""abilities = [{{ key = "a", each = [{numbered("{ heal = # }", 51)}] }}]""", "the most is 50."),
        (f"""abilities = [{{ key = "a0" }}, {numbered('{ key = "a#", like = "a^" }', 999)}]""", "too large"),
        (f"""formulas = ["f0() = 1", {numbered('"f#() = f^() + f^()"', 8)}]""", "Part it into steps"),
        (
            f"""abilities = [{{ key = "a", inputs = [{{ key = "i0" }}, {DOUBLING}] }}]""",
            "name each other too often",
        ),
    ],
    ids=["abilities", "lines", "likes", "formulas", "inputs"],
)
def test_a_file_that_would_grow_past_a_limit_is_refused(body, saying):
    [(line, text)] = faults(TOP + body)
    assert (line, saying in text) == (3, True), text


SOURCES = {each.key: each.source for each in bundled_games()} | {"delve": SOURCE}


@pytest.mark.parametrize("key", SOURCES)
def test_a_mangled_file_is_refused_or_else_plays_without_an_error(key):
    random, source = Random(key), SOURCES[key]
    assert any(play_at_random(source, random) for _ in range(5))
    for _ in range(max(3, 60_000 // len(source))):
        if not faults(damaged := mangled(source, random)):
            play_at_random(damaged, random)
