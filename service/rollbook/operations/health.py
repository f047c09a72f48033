"""Whether the service can serve."""

from rollbook.operations.service import Service
from rollbook.store.campaigns import open_campaign


async def check_health(service: Service) -> None:
    """Raises `Unavailable` unless the database answers the query that every request begins with."""
    await open_campaign(service.database, "", None)
