"""What `serve` prints for whoever started it. It goes to standard output, and is no part of the log."""

import shlex
from collections.abc import Iterator
from urllib.parse import quote


def page_link(url: str, token: str) -> str:
    """A browser sends the fragment to no server, so the token reaches no proxy's log."""
    return f"{url}/#token={quote(token, safe='')}"


def first_steps(url: str, kept_token: str | None) -> Iterator[str]:
    """`kept_token` is the data folder's. One that the operator set is known to them, and is never shown."""
    if kept_token:
        yield f"The operator's token: {kept_token}"
        header = shlex.quote(f"Authorization: Bearer {kept_token}")
    else:
        yield "The operator's token is the one in ROLLBOOK_OPERATOR_TOKEN."
        header = '"Authorization: Bearer $ROLLBOOK_OPERATOR_TOKEN"'
    yield ""
    yield f"Make a campaign in the browser, at {url}/, by pasting that token,"
    yield "or from a shell:"
    yield f"  curl {shlex.quote(f'{url}/v1/campaigns')} -H {header} \\"
    yield """    -H 'Content-Type: application/json' -d '{"name": "My campaign", "system": "dsa5Lite"}'"""
    yield f"Explore GraphQL at {url}/graphql and REST at {url}/docs. Ctrl-C stops the server."
