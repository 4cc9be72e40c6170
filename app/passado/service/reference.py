"""The OpenAPI document, and a page made from it that needs no network and no script."""

from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
from litestar import Request
from litestar.openapi import OpenAPIConfig, spec
from litestar.openapi.plugins import OpenAPIRenderPlugin


class _Page(OpenAPIRenderPlugin):
    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        source = files("passado.service").joinpath("reference.html").read_text("utf-8")
        template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
        operations = [
            {**operation, "method": method.upper(), "path": path, "tag": operation["tags"][0]}
            for path, methods in openapi_schema["paths"].items()
            for method, operation in methods.items()
        ]
        return template.render(api=openapi_schema, operations=operations).encode()


def openapi() -> OpenAPIConfig:
    bearer = spec.SecurityScheme(type="http", scheme="bearer", description="A token, or the operator's key.")
    return OpenAPIConfig(
        title="Passado",
        version=version("passado"),
        description="Run and follow a fight, knowing no rules. Tokens go in Authorization: Bearer. "
        "Errors are RFC 9457 problems.",
        path="/v1/docs",
        render_plugins=[_Page(path="/")],
        components=spec.Components(security_schemes={"bearer": bearer}),
    )
