"""The changes to an API that would break a client of its earlier description."""

import math

import graphql

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def graphql_breaks(old, new):
    old, new = graphql.build_schema(old), graphql.build_schema(new)
    found = [change.description for change in graphql.find_breaking_changes(old, new)]
    now = dict(_defaults(new))
    return found + [
        f"{name} has another default." for name, was in _defaults(old) if now.get(name, was) != was
    ]


def _defaults(schema):
    for kind in schema.type_map.values():
        for name, field in getattr(kind, "fields", {}).items():
            for suffix, value in [("", field), *getattr(field, "args", {}).items()]:
                if default := getattr(value.ast_node, "default_value", None):
                    yield f"{kind}.{name} {suffix}".strip(), graphql.print_ast(default)
                else:
                    yield f"{kind}.{name} {suffix}".strip(), None


def rest_breaks(old, new):
    """A request must stay acceptable, and an answer must keep all it had. Both may gain members and kinds."""
    lost = old["components"]["schemas"].keys() - new["components"]["schemas"].keys()
    return [*(f"No schema is named {name}." for name in sorted(lost)), *_Comparison(old, new).routes()]


def _resolved(document, part):
    while "$ref" in part:
        _, _, section, name = part["$ref"].split("/")
        part = document["components"][section][name] | {"name": name}
    return part


def _alternatives(document, schema):
    schema = _resolved(document, schema)
    members = schema.get("anyOf") or schema.get("oneOf")
    return [each for member in members for each in _alternatives(document, member)] if members else [schema]


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self._compared = set()

    def routes(self):
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                place = f"{method.upper()} {path}"
                if now := self.new["paths"].get(path, {}).get(method):
                    yield from self._route(place, was, now)
                else:
                    yield f"{place} is gone."

    def _route(self, place, was, now):
        if now["operationId"] != was["operationId"]:
            yield f"{place} has another operationId."
        if _is_public(self.old, was) and not _is_public(self.new, now):
            yield f"{place} needs a token."
        yield from self._schema(place, _parameters(was), _parameters(now), sent=True)
        body, new_body = was.get("requestBody", {}), now.get("requestBody", {})
        if new_body.get("required") and not body.get("required"):
            yield f"{place} needs a body."
        yield from self._content(place, body, new_body, sent=True)
        for status, answer in was["responses"].items():
            if new_answer := now["responses"].get(status):
                answers = _resolved(self.old, answer), _resolved(self.new, new_answer)
                yield from self._content(f"{place} {status}", *answers, sent=False)
            elif status.startswith("2"):
                yield f"{place} no longer answers {status}."

    def _content(self, place, was, now, sent):
        for media_type, content in was.get("content", {}).items():
            if media_type in now.get("content", {}):
                schemas = content.get("schema", {}), now["content"][media_type].get("schema", {})
                yield from self._schema(place, *schemas, sent)
            else:
                yield f"{place} has lost {media_type}."

    def _schema(self, place, was, now, sent):
        if sent and was.get("default") != now.get("default"):
            yield f"{place} has another default."
        olds, news = _alternatives(self.old, was), _alternatives(self.new, now)
        if not sent and {each.get("type") for each in news} - {each.get("type") for each in olds}:
            yield f"{place} may be of a new type."
        for old in olds:
            alike = [each for each in news if each.get("type") == old.get("type")]
            new = next((each for each in alike if each.get("name") == old.get("name")), alike and alike[0])
            if not new and (sent or old.get("type") != "null"):
                yield f"{place} is no longer {old.get('type')}."
            elif new and self._is_first_meeting(old, new, sent):
                yield from self._members(old.get("name", place), old, new, sent)
                yield from (f"{place} has a stricter {each}." for each in _stricter(old, new) if sent)

    def _is_first_meeting(self, old, new, sent):
        meeting = old.get("name"), new.get("name"), sent
        first = None in meeting or meeting not in self._compared
        self._compared.add(meeting)
        return first

    def _members(self, place, was, now, sent):
        for value in was.get("enum", ()):
            if value not in now.get("enum", [value]):
                yield f"{place} has lost {value}."
        required, new_required = set(was.get("required", ())), set(now.get("required", ()))
        for name in sorted(new_required - required if sent else required - new_required):
            yield f"{place}.{name} {'is required' if sent else 'may be missing'}."
        for name, schema in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self._schema(f"{place}.{name}", schema, now["properties"][name], sent)
            else:
                yield f"{place}.{name} is gone."
        if "items" in was:
            yield from self._schema(f"{place}[]", was["items"], now.get("items", {}), sent)


def _is_public(document, route):
    security = route.get("security", document.get("security"))
    return not security or {} in security


def _parameters(route):
    """As the schema of one object."""
    named = {f"{each['in']}:{each['name']}": each for each in route.get("parameters", ())}
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _stricter(was, now):
    yield from (each for each in _LOWER_BOUNDS if now.get(each, -math.inf) > was.get(each, -math.inf))
    yield from (each for each in _UPPER_BOUNDS if now.get(each, math.inf) < was.get(each, math.inf))
    yield from (each for each in ("pattern", "format") if each in now and now[each] != was.get(each))
    if "enum" in now and "enum" not in was:
        yield "enum"
