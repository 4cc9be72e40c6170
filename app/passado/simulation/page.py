"""A simulation as one HTML page, which needs no other file and no network."""

from importlib.resources import files as package_files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from passado.simulation import charts, intervals
from passado.simulation.running import Simulation
from passado_events import files
from passado_events.text import printable


def render(simulation: Simulation, commands: dict[str, str]) -> bytes:
    """`commands` has, for each seed that is named, the command line that opens its fight."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_shown
    )
    environment.filters |= {
        "percent": intervals.percent,
        "percent_range": intervals.percent_range,
        "points": intervals.points,
        "points_range": intervals.points_range,
        "signed": intervals.signed,
        "thousands": "{:,}".format,
    }
    source = package_files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    sides = list(dict.fromkeys(side for variant in simulation.variants for side in variant.wins))
    page = environment.from_string(source).render(
        simulation=simulation, sides=sides, commands=commands, charts=charts
    )
    return page.encode()


def _shown(value: object) -> object:
    if type(value) is float:
        return round(value, 2)
    return printable(value) if type(value) is str else value


def check_writable(path: Path) -> None:
    """Only another page is ever replaced: never a log, a store or an encounter."""
    start = files.start_to_replace(path).lstrip()
    if start and not start.startswith(b"<"):
        raise files.kept(path, "it is not an HTML page")


def write(path: Path, page: bytes) -> None:
    files.write(path, page, check_writable)
