"""All that a forger could add to an entry: a member that it lacks, an item of a list, a key of a mapping."""

import json
from collections import defaultdict
from copy import deepcopy
from enum import Enum
from functools import reduce
from operator import getitem
from typing import Literal, NamedTuple, get_args, get_origin

from rollbook.base.shapes import Shape

_SCALARS = {bool: [True, False], int: [7, 0], float: [0.5], str: ["forged", ""]}


class Addition(NamedTuple):
    place: str
    """The shape and its member, as in `Beat.title`."""
    path: tuple
    value: object

    def made_to(self, data):
        *steps, last = self.path
        holder = reduce(getitem, steps, data := deepcopy(data))
        holder[last] = self.value
        return data


def _members(shape, path=()):
    """Yields every member at every depth, with its place, its path, its type and its value."""
    for name, field in type(shape).model_fields.items():
        value, here = getattr(shape, name), (*path, field.alias or name)
        yield f"{type(shape).__name__}.{here[-1]}", here, field.annotation, value
        for key, each in enumerate(value) if isinstance(value, tuple) else [(None, value)]:
            if isinstance(each, Shape):
                yield from _members(each, here if key is None else (*here, key))


def _made_up(kind, depth=0):
    """Returns some values of a type, as JSON."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return list(parts)
    if origin is tuple:
        return [[each] for each in _made_up(parts[0], depth)[:1]]
    if origin is dict:
        return [{"forged": each} for each in _made_up(parts[1], depth)[:1]]
    if origin:
        return [value for part in parts for value in _made_up(part, depth)]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [each.value for each in kind]
    if isinstance(kind, type) and issubclass(kind, Shape) and depth < 4:
        needed = [(each.alias, each.annotation) for each in kind.model_fields.values() if each.is_required()]
        return [{name: next(iter(_made_up(each, depth + 1)), None) for name, each in needed}]
    return _SCALARS.get(kind, []) if isinstance(kind, type) else []


def _written(data, path):
    try:
        return reduce(getitem, path, data)
    except (KeyError, TypeError):
        return None


class Additions:
    """Adds what other entries hold in the same place, and values that are made up from the type."""

    def __init__(self, details):
        self._seen = defaultdict(dict)
        for detail in details:
            data = detail.model_dump(mode="json")
            for place, path, _, _ in _members(detail):
                if value := _written(data, path):
                    self._seen[place][json.dumps(value)] = value

    def to(self, detail, data):
        """Yields those for an entry's detail, which was read from `data`."""
        for place, path, kind, _ in _members(detail):
            if not isinstance(_written(data, path[:-1]), dict):
                continue
            seen, held = list(self._seen[place].values()), _written(data, path)
            values = [*seen[:1], *seen[1:][-1:], *_made_up(kind)]
            if not held:
                values = [each for each in values if each != held]
            elif isinstance(held, list):
                values = [held + each[-1:] for each in (held, *values) if isinstance(each, list)]
            elif get_origin(kind) is dict:
                values = [each | held for each in values if each.keys() - held.keys()]
            else:
                continue
            yield from (Addition(place, path, each) for each in values)
