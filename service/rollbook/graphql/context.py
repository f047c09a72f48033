"""What the resolvers of one GraphQL operation share."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import cached_property
from typing import TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from rollbook.runtime.reader import Reader
from rollbook.runtime.service import Caller
from rollbook.views.characters import Character, character_views
from rollbook.views.members import Member, member_views

T = TypeVar("T")


class Loaders:
    """Each gives None for what the viewer does not know of."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader

    @cached_property
    def character_by_id(self) -> DataLoader[str, Character | None]:
        return self._by_id(character_views)

    @cached_property
    def member_by_id(self) -> DataLoader[str, Member | None]:
        return self._by_id(member_views)

    def _by_id(
        self, views: Callable[[Reader, Collection[str]], Awaitable[Mapping[str, T]]]
    ) -> DataLoader[str, T | None]:
        reader = self.reader

        async def load(ids: list[str]) -> list[T | None]:
            found = await views(reader, ids)
            return [found.get(each) for each in ids]

        return DataLoader(load)


class Context:
    """Each root field has a reader of its own, so that none sees what was loaded before another's write."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self._by_root_field: dict[str | int, Loaders] = {}

    def enter(self, info: "Info", reader: Reader, answer: T) -> T:
        """From now on, all that lies under this root field is read through `reader`."""
        self._by_root_field[info.path.key] = Loaders(reader)
        return answer

    def loaders(self, info: "Info") -> Loaders:
        path = info.path
        while path.prev:
            path = path.prev
        return self._by_root_field[path.key]


Info = strawberry.Info[Context, None]
