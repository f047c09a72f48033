import pytest
from playwright.sync_api import expect

from tests.harness.server import OPERATOR
from tests.harness.table import Table
from tests.web.pages import answer_dialog, button, fill_in, open_tab


def paste(page, server, text):
    page.goto(server.url)
    page.get_by_label("Your token or link").fill(text)
    page.keyboard.press("Enter")


def title(page):
    return page.get_by_role("heading", level=1)


def test_a_links_token_leaves_the_address_and_is_remembered(visit, table):
    page = visit(table.player)
    assert table.player.token not in page.url
    later = page.context.new_page()
    later.goto(table.server.url)
    expect(later.get_by_role("banner")).to_contain_text("Player, player")


@pytest.mark.parametrize("form", [" {token} ", "https://example.org/#token={token}"])
def test_a_token_or_a_whole_link_can_be_pasted(new_page, table, form):
    page = new_page()
    paste(page, table.server, form.format(token=table.gm.token))
    expect(title(page)).to_have_text("A campaign")


@pytest.mark.parametrize("token", ["rb_wrong", "пароль"])
def test_a_wrong_token_is_explained(new_page, server, token):
    page = new_page()
    paste(page, server, token)
    expect(page.get_by_text("This token is unknown or revoked")).to_be_visible()


def test_each_tab_keeps_its_own_campaign(visit, table):
    first = visit(table.gm)
    second = first.context.new_page()
    second.goto(f"{table.server.url}/#token={Table(table.server, name='Another').gm.token}")
    expect(title(second)).to_have_text("Another")
    first.reload()
    expect(title(first)).to_have_text("A campaign")
    second.goto(first.url)
    expect(title(second)).to_have_text("A campaign")


def test_a_member_can_leave_and_be_forgotten(visit, table):
    page = visit(table.player)
    button(page, "Leave").click()
    button(page, "Forget").click()
    expect(button(page, "Open")).to_have_count(0)
    assert table.player.token not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_the_page_works_where_storage_is_forbidden(new_page, table):
    page = new_page()
    page.add_init_script(
        "Storage.prototype.getItem = Storage.prototype.setItem = () => { throw new Error() }"
    )
    page.goto(f"{table.server.url}/#token={table.gm.token}")
    expect(title(page)).to_have_text("A campaign")


def test_the_operator_creates_a_campaign_and_its_gm_invites_a_player(new_page, server):
    page = new_page()
    paste(page, server, OPERATOR)
    fill_in(page, {"Campaign’s name": "Embers", "Game system": "Sparks of a New World", "GM’s name": "Kim"})
    button(page, "Create campaign").click()
    button(page, "Open the campaign").click()
    expect(page.get_by_role("banner")).to_contain_text("Kim, GM · Sparks")
    assert OPERATOR not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    open_tab(page, "Table")
    fill_in(page, {"Whom to invite": "Lee"})
    button(page, "Make a link").click()
    invited = new_page()
    invited.goto(page.get_by_label("Link for Lee").input_value())
    expect(invited.get_by_role("banner")).to_contain_text("Lee, player")


def test_the_operator_mends_a_lost_link(new_page, server):
    Table(server, name="Locked out")
    page = new_page()
    paste(page, server, OPERATOR)
    button(page.get_by_role("listitem").filter(has_text="Locked out"), "Add a GM").click()
    answer_dialog(page, "Add", {"Name": "Heir"})
    page.goto(page.get_by_label("The GM’s link").input_value())
    expect(page.get_by_role("banner")).to_contain_text("Heir, GM")


def test_a_revoked_player_is_shown_the_door_and_a_new_link_lets_them_back(visit, table):
    players, gms = visit(table.player), visit(table.gm, "view=people")
    button(gms, "Revoke").click()
    answer_dialog(gms, "Revoke")
    expect(players.get_by_text("This token is unknown or revoked")).to_be_visible()
    button(gms, "New link").click()
    answer_dialog(gms, "New link")
    players.goto(gms.get_by_label("Link for Player").input_value())
    expect(title(players)).to_have_text("A campaign")
