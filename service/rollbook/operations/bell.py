"""Tells those who follow a log that it has grown."""

import asyncio
from collections import defaultdict


class Bell:
    def __init__(self) -> None:
        self._waiting: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    def ring(self, campaign_id: str) -> None:
        """Called after a commit."""
        for event in self._waiting.get(campaign_id, ()):
            event.set()
