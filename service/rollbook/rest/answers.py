"""An operation's answer as JSON."""

from rollbook.http.bodies import encode
from rollbook.shapes import Shape
from rollbook.views.entry_pages import EntryViews
from rollbook.views.paging import Page


def answer_json(answer: object, total_count: int | None = None) -> bytes:
    if isinstance(answer, Shape):
        return answer.model_dump_json().encode()
    if not isinstance(answer, Page):
        return encode(answer)
    views = answer.nodes
    nodes = b",".join(views.as_json() if isinstance(views, EntryViews) else map(answer_json, views))
    count = b"" if total_count is None else b',"totalCount":%d' % total_count
    return b'{"nodes":[%b],"pageInfo":%b%b}' % (nodes, answer_json(answer.page_info), count)
