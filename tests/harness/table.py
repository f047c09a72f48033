"""A new campaign with its members, and the characters that the tests share."""

from contextlib import contextmanager

import pytest

from tests.harness.apis import Refused, Rest
from tests.harness.server import OPERATOR

ALRIK = {
    "attributes": {
        "courage": 12,
        "wisdom": 9,
        "intuition": 10,
        "charm": 11,
        "dexterity": 8,
        "agility": 12,
        "constitution": 10,
        "strength": 11,
    },
    "weapons": [{"name": "rapier", "weaponClass": "LIGHT", "damage": "d6+3", "attackBonus": 1}],
}
ORC = {
    "given": [
        {"name": "attack", "value": 4},
        {"name": "parry", "value": 2},
        {"name": "maxLife", "value": 20},
    ],
    "weapons": [{"name": "mace", "weaponClass": "HEAVY", "damage": "d6+4", "parryBonus": -1}],
    "armour": {"protection": 2},
}


class Table:
    """`gm`, and on first use `player`, `other` (a second player) and `spectator`, are clients of `api`."""

    def __init__(self, server, system="dsa5Lite", api=Rest, **campaign):
        self.server, self.system, self.api = server, system, api
        self.operator = api(server, OPERATOR)
        created = self.operator.createCampaign(**{"name": "A campaign", "system": system} | campaign)
        self.id = self.operator.campaign_id = created.campaign.id
        self.gm = api(server, created.token, self.id, created.member.id)

    def join(self, name, role="PLAYER", **more):
        added = self.gm.addMember(name=name, role=role, **more)
        return self.api(self.server, added.token, self.id, added.member.id)

    def __getattr__(self, name):
        roles = {"player": "PLAYER", "other": "PLAYER", "spectator": "SPECTATOR"}
        if name not in roles:
            raise AttributeError(name)
        setattr(self, name, self.join(name.title(), roles[name]))
        return getattr(self, name)

    def character(self, name, sheet, by=None, **more):
        """Returns its id. The GM makes it, unless `by` names another member."""
        return (by or self.gm).createCharacter(name=name, sheet={self.system: sheet}, **more).character.id


@contextmanager
def refused(code, saying="", field=None):
    with pytest.raises(Refused) as caught:
        yield
    assert caught.value.code == code, caught.value.message
    assert saying in caught.value.message
    assert field is None or caught.value.field == field
