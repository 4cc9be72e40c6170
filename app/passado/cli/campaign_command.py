"""`passado campaign`, and its own subcommands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from passado import terminal
from passado.cli.arguments import AsJson, ReaderName, StoreName, expanded, file_to_write
from passado_events.errors import DiceWanted, Illegal
from passado_events.text import printable

if TYPE_CHECKING:
    from passado.campaigns import Campaign
    from passado_projections.campaign.story import Annal

command = typer.Typer(
    no_args_is_help=True, help="Keep a roster from fight to fight: its wounds, its rests and one audit trail."
)

_Name = Annotated[str, typer.Argument(metavar="NAME", help="The campaign's name.")]
_Fighter = Annotated[str, typer.Argument(metavar="FIGHTER", help="Someone on the roster.")]
_Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. It goes on the record.")]
_Rules = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="A file that holds the table's rules.")
]
_Dice = Annotated[
    list[str] | None,
    typer.Option("--dice", metavar="FIGHTER=9,12", help="Totals thrown at the table, in order. Repeatable."),
]


def _several(flag: str, metavar: str, help: str) -> object:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


@contextmanager
def _loaded(name: str, store: str | None) -> Iterator["Campaign"]:
    from passado.campaigns import load_campaign

    with load_campaign(name, store=store) as campaign:
        yield campaign


def _report(campaign: "Campaign", lines: "list[Annal] | None", as_json: bool) -> None:
    from passado.terminal import campaign_layout

    for note in campaign.notes:
        terminal.warn(f"note: {note}")
    campaign_layout.show(campaign.state(), lines, as_json=as_json)


def _pairs(given: list[str] | None, flag: str, example: str) -> Iterator[tuple[str, list[int]]]:
    for one in given or ():
        name, _, numbers = one.rpartition("=")
        try:
            found = [int(number) for number in numbers.replace(",", " ").split()]
        except ValueError:
            found = []
        if not (name.strip() and found):
            raise Illegal(f'{flag} "{printable(one[:60])}" cannot be read. Write it as {example}.')
        yield name.strip(), found


def _roll(
    name: str, store: str | None, as_json: bool, given: list[str] | None, deed: Callable[..., "list[Annal]"]
) -> None:
    """At a keyboard, a fighter who rolls their own dice is asked for each roll that `--dice` lacks."""
    typed: dict[str, list[int | None]] = {}
    for fighter, totals in _pairs(given, "--dice", "brann=9,12"):
        typed.setdefault(fighter, []).extend(totals)
    ask = sys.stdin is not None and sys.stdin.isatty()
    with _loaded(name, store) as campaign:
        while True:
            try:
                return _report(campaign, deed(campaign, dice=typed, ask=ask), as_json)
            except DiceWanted as wanted:
                typed.setdefault(wanted.fighter, []).append(_ask(wanted))


def _ask(wanted: DiceWanted) -> int | None:
    while True:
        prompt = f"{printable(str(wanted))} The total, or Enter for the machine"
        answer = typer.prompt(prompt, default="", show_default=False, err=True).strip()
        if not answer:
            return None
        if answer.isdecimal() and len(answer) < 3 and wanted.count <= int(answer) <= 6 * wanted.count:
            return int(answer)
        terminal.warn(f"That is a number from {wanted.count} to {6 * wanted.count}.")


@command.command()
def new(
    name: _Name,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Encounters, sheets, or a finished fight's log or id."),
    ],
    rules: _Rules = None,
    tech_level: Annotated[int, typer.Option("--tech-level", min=1, max=8, help="For first aid.")] = 3,
    seed: Annotated[
        str | None, typer.Option("--seed", metavar="TEXT", help="Make the recovery dice reproducible.")
    ] = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Start a campaign with the files' player-run fighters, or with all of them if none is."""
    from passado.campaigns import open_campaign

    with open_campaign(
        name, *expanded(files), rules=rules, tech_level=tech_level, seed=seed, store=store
    ) as campaign:
        _report(campaign, campaign.story(), as_json)


@command.command("list")
def list_all(store: StoreName = None, as_json: AsJson = False) -> None:
    """List the stored campaigns, newest first."""
    from passado import storage

    with storage.using(store) as connected:
        found = connected.campaigns()
        if as_json:
            terminal.say_json({"campaigns": [{"id": id, "name": name} for id, name in found.items()]})
        elif found:
            terminal.console().print(terminal.table(["Campaign", "Name"], found.items()))
        else:
            terminal.say(f"There are no campaigns in {connected.name} yet.")


@command.command()
def show(name: _Name, store: StoreName = None, as_json: AsJson = False) -> None:
    """Show the roster as it stands."""
    with _loaded(name, store) as campaign:
        _report(campaign, None, as_json)


@command.command()
def story(name: _Name, store: StoreName = None, as_json: AsJson = False) -> None:
    """Tell all that has happened, and list the fights."""
    from passado.terminal import campaign_layout

    with _loaded(name, store) as campaign:
        if as_json:
            terminal.say_json({"fights": campaign.fights(), "lines": campaign.story()})
        else:
            campaign_layout.show_lines(campaign.story())
            campaign_layout.show_fights(campaign.fights())


@command.command()
def rest(
    name: _Name,
    time: Annotated[str, typer.Argument(metavar="TIME", help="Such as 30m, 8h or 3d.")],
    physician: Annotated[
        bool, typer.Option("--physician", help="A physician who is not on the roster tends the wounded.")
    ] = False,
    dice: _Dice = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Let time pass, for fatigue, waking and each day's healing."""
    from passado.campaigns import Campaign

    deed = partial(Campaign.rest, time=time, physician=physician)
    _roll(name, store, as_json, dice, deed)


@command.command("first-aid")
def first_aid(
    name: _Name,
    patients: Annotated[
        list[str] | None, typer.Argument(metavar="[PATIENT]...", help="By default, all who need it.")
    ] = None,
    healer: Annotated[
        str | None, typer.Option("--by", metavar="FIGHTER", help="By default, whoever is best at it.")
    ] = None,
    skill: Annotated[
        int | None, typer.Option("--skill", help="The First Aid of a healer who is not on the roster.")
    ] = None,
    bandage: Annotated[bool, typer.Option("--bandage", help="Make no roll, and heal 1.")] = False,
    dice: _Dice = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Treat the last fight's wounds, once for each patient."""
    from passado.campaigns import Campaign

    deed = partial(Campaign.first_aid, patients=patients or (), healer=healer, skill=skill, bandage=bandage)
    _roll(name, store, as_json, dice, deed)


@command.command()
def cast(
    name: _Name,
    caster: Annotated[str, typer.Argument(metavar="CASTER")],
    spell: Annotated[str, typer.Argument(metavar="SPELL")],
    patient: Annotated[str, typer.Argument(metavar="PATIENT")],
    energy: Annotated[int | None, typer.Option(help="By default, as much as the wounds call for.")] = None,
    hp: Annotated[int, typer.Option("--hp", help="How much of the cost to pay in hit points.")] = 0,
    dice: _Dice = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Cast a healing spell."""
    from passado.campaigns import Campaign

    deed = partial(Campaign.cast, caster=caster, spell=spell, patient=patient, energy=energy, hp=hp)
    _roll(name, store, as_json, dice, deed)


@command.command()
def change(
    name: _Name,
    fighter: _Fighter,
    reason: _Reason,
    hp: Annotated[int, typer.Option("--hp", help="Hit points to add, or with a minus to take.")] = 0,
    fatigue: Annotated[
        int, typer.Option("--fatigue", help="Fatigue to give back, or with a minus to take.")
    ] = 0,
    gain: Annotated[
        list[str] | None, _several("--gain", "CONDITION", "Such as dead or crippled-leg.")
    ] = None,
    lose: Annotated[
        list[str] | None, _several("--lose", "CONDITION", "Such as unconscious or blind.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--sheet", metavar="FILE", help="A fresh sheet or encounter. Wounds are kept."),
    ] = None,
    skills: Annotated[list[str] | None, _several("--skill", "NAME=LEVEL", "A skill's new level.")] = None,
    weapons: Annotated[
        list[str] | None, _several("--weapon", "NAME", "A new weapon from the armory.")
    ] = None,
    drop: Annotated[list[str] | None, _several("--drop", "WEAPON", "A weapon to part with.")] = None,
    wield: Annotated[str | None, typer.Option(metavar="WEAPON", help="The one to begin fights with.")] = None,
    shield: Annotated[str | None, typer.Option(metavar="KIND", help="A new shield, or none.")] = None,
    restock: Annotated[
        bool, typer.Option("--restock", help="Mend the shield, and reload every gun.")
    ] = False,
    side: Annotated[str | None, typer.Option("--side", metavar="SIDE")] = None,
    run_by: Annotated[Literal["gm", "player", "orders"] | None, typer.Option("--run-by")] = None,
    dice: Annotated[Literal["machine", "table"] | None, typer.Option(help="Who rolls for them.")] = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Log what the rules do not account for: a potion, new gear, a raised skill, a fresh sheet."""
    levels = {skill: found[-1] for skill, found in _pairs(skills, "--skill", "Broadsword=15")}
    lists = {"gain": gain or (), "lose": lose or (), "weapons": weapons or (), "drop": drop or ()}
    with _loaded(name, store) as campaign:
        lines = campaign.change(
            fighter, reason, sheet=sheet, command_id=None, hp=hp, fatigue=fatigue, skills=levels, wield=wield,
            shield=shield, restock=restock, side=side, run_by=run_by, dice=dice, **lists,
        )  # fmt: skip
        _report(campaign, lines, as_json)


@command.command()
def add(
    name: _Name,
    source: Annotated[
        str, typer.Argument(metavar="FILE|FIGHT", help="An encounter, a sheet, or a finished fight's id.")
    ],
    fighters: Annotated[
        list[str] | None, typer.Argument(metavar="[FIGHTER]...", help="By default, all there who are new.")
    ] = None,
    side: Annotated[str | None, typer.Option("--side", metavar="SIDE", help="By default, their own.")] = None,
    reason: _Reason = "",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Add to the roster: a newcomer, or a survivor as a fight left them."""
    with _loaded(name, store) as campaign:
        _report(campaign, campaign.enlist(source, fighters or (), side=side, reason=reason), as_json)


@command.command()
def retire(
    name: _Name, fighter: _Fighter, reason: _Reason, store: StoreName = None, as_json: AsJson = False
) -> None:
    """Take a fighter off the roster."""
    with _loaded(name, store) as campaign:
        _report(campaign, campaign.retire(fighter, reason), as_json)


@command.command()
def abandoned(
    name: _Name,
    count: Annotated[bool, typer.Option("--count/--discard", help="Whether its wounds count.")],
    fight: Annotated[str | None, typer.Option(metavar="ID", help="Which, if several are waiting.")] = None,
    reason: _Reason = "",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Say whether an abandoned fight's wounds count. It stays on the record either way."""
    with _loaded(name, store) as campaign:
        _report(campaign, campaign.rule_on_wounds(count, reason, fight=fight), as_json)


@command.command("rules")
def set_rules(
    name: _Name,
    reason: _Reason,
    rules: _Rules = None,
    tech_level: Annotated[int | None, typer.Option("--tech-level", min=1, max=8)] = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Replace the table's rules, or the tech level, from now on."""
    with _loaded(name, store) as campaign:
        _report(campaign, campaign.set_rules(reason, rules, tech_level=tech_level), as_json)


@command.command()
def export(
    name: _Name,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=file_to_write, help="Where to write it. By default, standard output."
        ),
    ] = None,
    reader: ReaderName = "gm",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Write the campaign and all its fights as one JSON Lines file, as one reader may see them."""
    from passado import exporting

    if as_json and out is None:
        raise Illegal("--json prints what was written, so the campaign needs --out FILE.")
    with _loaded(name, store) as campaign:
        log = campaign.log().seen_by(reader)
    if out is None:
        terminal.write(exporting.contents(log))
        return
    exporting.write(out, log)
    if log.seen_by("spectator").hidden > log.hidden:
        terminal.warn("warning: a fight is open, and this view has secrets. To share it, use --as spectator.")
    if as_json:
        written = {"campaign": log.own.fight, "fights": len(log.fights), "receipt": str(log.own.receipt)}
        terminal.say_json(written | {"signed_receipt": log.own.signed_receipt})
    else:
        terminal.warn(
            f"Wrote {printable(str(out))}. Fights in it: {len(log.fights):,}. Receipt: {log.own.receipt}"
        )
