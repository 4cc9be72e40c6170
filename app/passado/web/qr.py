"""QR codes, since nobody types a token into a phone."""

import segno
from litestar import post
from litestar.params import RawBody

_LONGEST_LINK = 600


@post(
    "/qr", status_code=200, include_in_schema=False, sync_to_thread=True, request_max_body_size=_LONGEST_LINK
)
def modules(body: RawBody) -> list[list[int]]:
    """The code's rows, with 1 for dark. The link is posted so that its token is in no address."""
    return [list(row) for row in segno.make_qr(body).matrix]
