"""A simulation as one HTML page, which needs no other file and no network."""

from importlib.resources import files as package_files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from passado.simulation import charts, intervals
from passado.simulation.running import Simulation
from passado_events import files
from passado_events.errors import PassadoError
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
    with files.explained(path):
        if files.is_stream(path):
            return
        files.check_replaceable(path)
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(1024).lstrip()
            if start and not start.startswith(b"<"):
                raise PassadoError(
                    f"{path} was not overwritten: it is not an HTML page. "
                    "Choose another name, or move that file away."
                )


def write(path: Path, page: bytes) -> None:
    with files.explained(path):
        if files.is_stream(path):
            files.write_stream(path, page)
            return
        with files.one_writer(path):
            check_writable(path)
            files.replace_file(path, page)
