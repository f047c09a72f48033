"""What a release recorded of each campaign, and what a later version is held to."""

KEYED_ROLL = {"expression": "2d6 + 1", "label": "Before the upgrade", "key": "before-the-upgrade"}

_OF_ENTRIES = ("index", "time", "kind", "characterId", "dice", "total", "success", "pending", "voided")
_OF_CHARACTERS = ("id", "name", "life", "maxLife", "conditions", "down")
_OF_ENCOUNTERS = ("id", "name", "round", "ended")


def facts(gm):
    """Wording is left out, since it may be improved."""

    def listed(page, names):
        assert not page.pageInfo.hasNextPage
        return [[node[name] for name in names] for node in page.nodes]

    return {
        "entries": listed(gm.listEntries(first=200), _OF_ENTRIES),
        "characters": listed(gm.listCharacters(), _OF_CHARACTERS),
        "encounters": listed(gm.listEncounters(), _OF_ENCOUNTERS),
    }


def assert_holds(gm, recorded):
    """An import or a restore adds entries at the end."""
    found = facts(gm)
    assert found | {"entries": found["entries"][: len(recorded["entries"])]} == recorded
