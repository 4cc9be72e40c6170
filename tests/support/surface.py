"""Everything that other people's programs can rely on, a line each."""

import inspect
from functools import cache

import typer

import passado
from passado.cli.commands import build
from passado.cli.schema_command import _event_schema
from passado.encounters import encounter_schema
from passado.service.app import create_app
from passado.service.settings import Limits, Settings
from passado_core.rules.revisions import modifier_ids, phrases
from passado_events.conditions import CONDITIONS
from passado_events.stores import open_store
from passado_events.types import RULES_REVISION

NEEDED = "needs "  # starts a line for something that a caller must give, of which no more may appear
ANY_TEXT = "(any text)"  # keeps the promise of every value that was listed before


def parameters(name, function):
    yield name
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for place, one in enumerate(given):
        yield f"{name}({one.name})" if one.kind is one.KEYWORD_ONLY else f"{name}({place}: {one.name})"
        if one.default is one.empty:
            yield f"{NEEDED}{name}({one.name})"


def python():
    for name in passado.__all__:
        thing, line = getattr(passado, name), f"python {name}"
        if not inspect.isclass(thing):
            yield from parameters(line, thing)
        elif issubclass(thing, Exception):
            yield from (f"{line} is {parent.__name__}" for parent in thing.__mro__)
        else:
            for member, value in vars(thing).items():
                if not member.startswith("_"):
                    described = f"{line}.{member}"
                    yield from parameters(described, value) if inspect.isfunction(value) else [described]


def commands():
    found = typer.main.get_command(build()).commands
    inner = {
        f"{name} {verb}": one for name in found for verb, one in getattr(found[name], "commands", {}).items()
    }
    for name, command in (found | inner).items():
        yield f"command {name}"
        place = 0
        for one in command.params:
            flags = [flag for flag in one.opts if flag.startswith("-")] or [
                f"argument {(place := place + 1)}"
            ]
            yield from (f"command {name} {flag}" for flag in flags)
            if one.required:
                yield f"{NEEDED}command {name} {flags[0]}"


def shape(name, schema, root, *, given, above=()):
    """Fields and allowed values by their path, so that the names of classes are no part of the promise."""
    if reference := schema.get("$ref"):
        if reference not in above:
            target = root
            for key in reference.split("/")[1:]:
                target = target[key]
            yield from shape(name, target, root, given=given, above=(*above, reference))
        return
    fields = schema.get("properties", {})
    tag = next(
        (
            one["enum"][0]
            for key in ("type", "kind", "scheme")
            if len((one := fields.get(key, {})).get("enum", ())) == 1
        ),
        None,
    )
    name += f"<{tag}>" if tag else ""
    if fields:
        yield name
    if len(values := schema.get("enum", ())) > 1:
        yield from (f"{name} = {value}" for value in values)
    elif not values and schema.get("type") == "string":
        yield f"{name} = {ANY_TEXT}"
    for field, inner in fields.items():
        yield f"{name}.{field}"
        if given and field in schema.get("required", ()):
            yield f"{NEEDED}{name}.{field}"
        yield from shape(f"{name}.{field}", inner, root, given=given, above=above)
    parts = [
        schema.get("items"),
        schema.get("additionalProperties"),
        *schema.get("anyOf", ()),
        *schema.get("oneOf", ()),
    ]
    for part in filter(lambda part: isinstance(part, dict), parts):
        yield from shape(name, part, root, given=given, above=above)


def routes():
    with open_store(":memory:") as store:
        api = create_app(store, Settings("key", Limits(), ())).openapi_schema.to_schema()
    for path, methods in api["paths"].items():
        if "/drafts/" in path:  # these serve the pages, and their descriptions say that they may change
            continue
        for method, operation in methods.items():
            name = f"route {method.upper()} {path}"
            yield name
            yield from (f"{name} {one['in']} {one['name']}" for one in operation.get("parameters", ()))
            bodies = {"takes": operation.get("requestBody", {})}
            bodies |= {status: reply for status, reply in operation["responses"].items() if status < "300"}
            for which, body in bodies.items():
                for media, content in body.get("content", {}).items():
                    yield f"{name} {which} {media}"
                    yield from shape(
                        f"{name} {which} ", content.get("schema", {}), api, given=which == "takes"
                    )


def ids():
    """Those that the schemas leave as any text."""
    yield from (f"modifier {id}" for id in modifier_ids(RULES_REVISION))
    yield from (f"condition {name}" for name in CONDITIONS)
    yield from (f"option {kind} {id}" for kind, id in phrases())


@cache
def surface():
    events, campaign, encounter = _event_schema(), _event_schema(of_a_campaign=True), encounter_schema()
    return sorted(
        {
            *python(),
            *commands(),
            *routes(),
            *shape("event ", events, events, given=True),
            *ids(),
            *shape("campaign event ", campaign, campaign, given=True),
            *shape("encounter ", encounter, encounter, given=True),
        }
    )


if __name__ == "__main__":
    print("\n".join(surface()))
