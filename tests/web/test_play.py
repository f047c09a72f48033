from playwright.sync_api import expect

from tests.harness.table import ALRIK, ORC, Table
from tests.web.pages import answer_dialog, button, entry, fill_in, last_entry, newest, open_tab

SOURCES = [
    {"name": "Quick", "kind": "TRAIT", "rank": 2, "sides": 6},
    {"name": "Lance", "kind": "SKILL", "sides": 8},
    {"name": "Grumpy", "kind": "QUIRK"},
]


def test_a_player_rolls_an_expression_for_their_character(visit, table):
    table.character("Alrik", ALRIK, by=table.player)
    page = visit(table.player)
    page.get_by_label("Dice to roll").fill("2к6 + @courage # Shout")
    page.keyboard.press("Enter")
    expect(newest(page)).to_contain_text("Alrik rolls 2d6")
    assert last_entry(table.gm).label == "Shout"


def test_a_roll_that_the_filter_hides_is_still_shown_to_its_roller(visit, table):
    page = visit(table.player, "kinds=NOTE")
    page.get_by_label("Dice to roll").fill("d8")
    button(page, "Roll").click()
    expect(page.locator(".toast")).to_contain_text("Roll: 1d8")


def test_picked_dice_add_up_to_an_expression(visit, table):
    page = visit(table.player)
    page.get_by_label("Dice to roll").fill("# Fire")
    for sides in 6, 6, 20:
        button(page, f"Add a d{sides}").click()
    expect(page.get_by_label("Dice to roll")).to_have_value("2d6 + 1d20 # Fire")


def test_a_bad_expression_is_explained_and_stays_in_the_box(visit, table):
    page = visit(table.player)
    page.get_by_label("Dice to roll").fill("2d6r1")
    button(page, "Roll").click()
    expect(page.locator(".composer").get_by_role("alert")).to_contain_text("At position 4")
    expect(page.get_by_label("Dice to roll")).to_have_value("2d6r1")


def test_a_roll_whose_answer_is_lost_is_not_rolled_twice(visit, table):
    page = visit(table.player)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/rolls?*", lose_the_answer, times=1)
    page.get_by_label("Dice to roll").fill("d20")
    with page.expect_response("**/rolls?*"):
        button(page, "Roll").click()
    assert len(table.gm.listEntries(filter={"kinds": ["ROLL"]}).nodes) == 1


def test_a_spectator_is_offered_nothing_to_do(visit, table):
    table.character("Alrik", ALRIK, by=table.player)
    table.player.roll(expression="d6")
    page = visit(table.spectator)
    expect(newest(page)).to_be_visible()
    expect(page.locator(".composer, .entry button")).to_have_count(0)
    open_tab(page, "Characters")
    expect(page.locator(".sheet")).to_contain_text("courage")
    expect(page.locator(".sheet").get_by_role("button")).to_have_count(0)


def test_a_click_on_a_stat_rolls_a_check(visit, table):
    table.character("Alrik", ALRIK, by=table.player)
    page = visit(table.player, "view=characters")
    fill_in(page, {"Modifier": -1, "What for": "The wall", "Who sees it": "Me and the GM"})
    page.get_by_role("button", name="athletics").click()
    expect(page.locator(".toast")).to_contain_text("The wall — Alrik, athletics 3 − 1")
    assert last_entry(table.gm).visibility == "PRIVATE"


def test_a_named_roll_of_the_2d6_system_is_on_the_sheet(visit, server):
    table = Table(server, "twoD6")
    table.character("Vera", {"attributes": {"agility": 4}})
    page = visit(table.gm, "view=characters")
    page.get_by_role("button", name="stealth").click()
    expect(page.locator(".toast")).to_contain_text("needed 6 or more")


def test_sparks_sources_are_picked_into_a_pool(visit, server):
    table = Table(server, "sparks")
    table.character("Wren", {"sources": SOURCES}, by=table.player)
    page = visit(table.player, "view=characters")
    for name in "Quick", "Lance":
        page.get_by_role("checkbox", name=name).check()
    fill_in(page, {"Difficulty": 5, "Advantage (±)": -1})
    button(page, "Roll").click()
    expect(page.locator(".toast")).to_contain_text("1d6 + 1d8 (Quick, Lance, disadvantage 1)")
    assert last_entry(table.gm).targetNumber == 5


def test_a_fight_is_played_from_initiative_to_its_end(visit, table):
    alrik = table.character("Alrik", ALRIK, by=table.player)
    orc = table.character("Orc", ORC)
    players, gms = visit(table.player), visit(table.gm)
    button(gms, "Start an encounter").click()
    answer_dialog(gms, "Roll initiative", {"Name": "Ambush", "Alrik": True, "Orc": True})
    current = players.locator(".turn-order [aria-current]")
    expect(current).to_contain_text("Alrik")

    button(players, "Attack").click()
    answer_dialog(players, "Attack", {"Target": "Orc", "Modifier": -10})
    expect(newest(gms)).to_contain_text("Alrik attacks Orc")
    button(players, "Next turn").click()
    expect(current).to_contain_text("Orc")
    expect(button(players, "Next turn")).to_have_count(0)

    attack = table.gm.attack(attackerId=orc, targetIds=[alrik], faces=[1])
    expect(entry(players, attack)).to_contain_text("awaits a decision")
    expect(players.locator(".decision").get_by_role("button")).to_have_text(
        ["Parry", "Dodge", "Take the hit"]
    )
    button(players, "Take the hit").click()
    expect(entry(players, attack)).not_to_contain_text("awaits a decision")
    life = table.gm.getCharacter(characterId=alrik).life
    assert life < 25
    expect(gms.locator(".turn-order")).to_contain_text(f"{life} / 25")

    button(gms, "End").click()
    answer_dialog(gms, "End it")
    expect(players.locator(".turn-order, .decision")).to_have_count(0)


def test_the_accuracy_die_is_chosen_and_the_damage_split(visit, server):
    table = Table(server, "sparks")
    wren = table.character("Wren", {"sources": SOURCES}, by=table.player)
    foes = [table.character(name, {}) for name in ("Rat", "Bat")]
    pool = {"sparks": {"sources": ["Quick", "Lance"]}}
    table.gm.attack(attackerId=wren, targetIds=foes, attack=pool, faces=[2, 4, 7])
    onlooker, page = visit(table.other), visit(table.player)
    expect(onlooker.locator(".decision")).to_contain_text("Wren must decide")
    expect(onlooker.locator(".decision button")).to_have_count(0)
    page.get_by_role("button", name="Accuracy 4, effectiveness 9").click()
    answer_dialog(page, "Strike", {"Rat": 8, "Bat": 1})
    assert [table.gm.getCharacter(characterId=each).life for each in foes] == [4, 11]


def test_a_sparks_attack_is_made_from_the_sheet(visit, server):
    table = Table(server, "sparks")
    table.character("Wren", {"sources": SOURCES}, by=table.player)
    table.character("Rat", {}, exposure="NAME_ONLY")
    page = visit(table.player, "view=characters")
    button(page, "Attack").click()
    answer_dialog(page, "Attack", {"Rat": True, "Quick 2d6": True})
    expect(page.locator(".decision .die")).to_have_count(2)


def test_the_gm_voids_reveals_and_opens_the_next_play_session(visit, table):
    blind = table.gm.roll(expression="d20", visibility="BLIND")
    page = visit(table.gm)
    button(entry(page, blind), "Reveal").click()
    answer_dialog(page, "Reveal")
    button(entry(page, blind), "Void").click()
    answer_dialog(page, "Void", {"Reason": "Wrong die"})
    seen = table.player.getEntry(index=blind.entry.index)
    [void] = table.player.listEntries(filter={"kinds": ["VOIDED"]}).nodes
    assert (seen.kind, seen.voided, void.label) == ("ROLL", True, "Wrong die")

    open_tab(page, "Table")
    button(page, "Next play session").click()
    answer_dialog(page, "Close and open the next", {"Title of the next": "The marsh"})
    page.get_by_role("link", name="Play session 2: The marsh").click()
    expect(page.locator(".chapter h2")).to_have_text(["Play session 2: The marsh"])


def test_a_player_reveals_their_private_roll_writes_a_note_and_cuts_the_dice(visit, table):
    private = table.player.roll(expression="d20", visibility="PRIVATE")
    page = visit(table.player)
    expect(entry(page, private).get_by_role("button")).to_have_text(["Reveal"])
    button(page, "Reveal").click()
    answer_dialog(page, "Reveal")
    button(page, "Note").click()
    answer_dialog(page, "Add note", {"What happened": "We rest."})
    open_tab(page, "Table")
    button(page, "Cut the dice").click()
    expect(page.locator(".toast")).to_contain_text("A player cuts the dice")
    assert [each.kind for each in table.gm.listEntries(last=3).nodes] == ["REVEALED", "NOTE", "DICE_CUT"]
