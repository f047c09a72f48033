import sys

import pytest

from docs.examples import chat_bot
from tests.examples.console import Console


@pytest.fixture
def bot(table, relay, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    return chat_bot.Bot(relay.url, table.gm.token, {})


def rolls(table):
    return table.gm.listEntries(filter={"kinds": ["ROLL"]}).nodes


def test_each_person_rolls_as_a_member_of_their_own(bot, table):
    for number, author in enumerate(["anna", "boris", "anna"]):
        assert bot.hear(f"message-{number}", author, author.title(), "!roll 2d6") is None
    assert bot.hear("message-9", "clara", "Clara", "just talking") is None
    members = {member.id: member.externalId for member in table.gm.listMembers().nodes}
    assert list(members.values()) == [None, "anna", "boris"]
    assert [members[entry.memberId] for entry in rolls(table)] == ["anna", "boris", "anna"]


def test_a_message_is_rolled_once_though_its_answer_is_lost_and_it_is_heard_twice(bot, table, relay):
    relay.lose_an_answer = b'"kind":"ROLL"'
    whispers = [bot.hear("message-1", "anna", "Anna", "!secret d100") for _ in range(2)]
    assert relay.lose_an_answer is None
    assert whispers == [entry.summary for entry in rolls(table)] * 2


def test_the_news_goes_on_after_a_cut_and_stops_with_its_token(bot, table, relay):
    news = bot.news()
    first = table.gm.roll(expression="d6", label="one\u2028line").entry
    assert next(news) == (first.index, first.summary)
    relay.lose_an_answer = b"data:"
    second = table.gm.roll(expression="d6").entry
    assert next(news) == (second.index, second.summary)
    assert relay.lose_an_answer is None
    table.gm.updateMember(memberId=table.gm.listMembers().nodes[-1].id, revoked=True)
    with pytest.raises(chat_bot.Refusal, match="revoked"):
        next(news)


def test_in_a_terminal_the_channel_sees_open_rolls_and_only_the_author_sees_the_rest(table):
    with Console(sys.executable, chat_bot.__file__, member=table.gm) as chat:
        chat.type("anna: !roll 2d6+3")
        assert chat.expect("[channel] Roll") == f"[channel] {rolls(table)[0].summary}"
        chat.type("anna: !secret d20")
        said = {chat.expect("["), chat.expect("[")}
        assert said == {"[channel] A sealed entry.", f"[to anna] {rolls(table)[1].summary}"}
        chat.type("anna: !roll 2d")
        assert chat.expect("[").startswith("[to anna] ")
