"""Reading a request's headers."""

from starlette.types import Scope


def header(scope: Scope, name: str) -> str | None:
    """Returns the first header of a lower-case name. Starlette would search them all anew for each."""
    if (by_name := scope.get("headers_by_name")) is None:
        by_name = scope["headers_by_name"] = dict(reversed(scope["headers"]))
    value: bytes | None = by_name.get(name.encode())
    return None if value is None else value.decode("latin-1")
