"""The table in a browser. A page is an empty frame, which its script fills from the public API."""

from passado.web.pages import routes

__all__ = ["routes"]
