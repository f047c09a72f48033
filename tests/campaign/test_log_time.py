from datetime import datetime

import pytest

from rollbook.campaign.entry import log_time


@pytest.mark.parametrize(
    ("moment", "written"),
    [
        ("2026-12-25T19:04:05+00:00", "2026-12-25T19:04:05.000Z"),
        ("2026-12-25T19:04:05.007999+00:00", "2026-12-25T19:04:05.007Z"),
        ("2027-01-01T02:59:59.999999+03:00", "2026-12-31T23:59:59.999Z"),
        ("0987-06-05T04:03:02.1+00:00", "0987-06-05T04:03:02.100Z"),
    ],
)
def test_a_moment_is_written_in_utc_and_cut_to_the_millisecond(moment, written):
    assert log_time(datetime.fromisoformat(moment)) == written
