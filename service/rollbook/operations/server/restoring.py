"""What must follow when a backup has been restored."""

from rollbook.operations.campaign.campaigns import list_campaigns
from rollbook.operations.campaign.play_sessions import reseed_after_restore
from rollbook.referee.inputs import Nothing
from rollbook.runtime.service import Caller
from rollbook.views.paging import Paging


async def reseed_every_campaign(operator: Caller) -> int:
    """Starts a new play session in each, and returns how many there are."""
    count, paging = 0, Paging()
    while (page := await list_campaigns(operator, paging)).cursors:
        for campaign in page.nodes:
            await reseed_after_restore(operator, campaign.id, Nothing())
        count, paging = count + len(page.cursors), Paging(after=page.cursors[-1])
    return count
