from tests.audit.evening import evening
from tests.releases.first import first_verdict


def test_a_campaign_that_uses_nothing_new_verifies_with_the_first_release(server):
    for member in "gm", "spectator":
        assert first_verdict(evening(server).exports[member]).startswith("OK.")
