"""`passado explain`"""

from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from passado.cli import terminal
from passado.cli.arguments import AsJson, LogName, ReaderName, StoreName
from passado_events.text import printable

if TYPE_CHECKING:
    from passado_replay.explain import Explanation


def command(
    log: LogName,
    seq: Annotated[int, typer.Argument(metavar="SEQ", help="An event's number, as `replay` shows it.")],
    impact: Annotated[
        bool, typer.Option("--impact", help="Also play on from before and after it, to see if it mattered.")
    ] = False,
    reader: ReaderName = "gm",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Explain the whole blow around an event: each modifier and its cause, the dice, the damage."""
    from passado import storage
    from passado_replay.explain import explain

    seen = storage.read_intact_log(log, store=store).seen_by(reader)
    explanation, swing, weighed = explain(seen, seq), {}, []
    if impact:
        from passado.simulation import impact as simulated

        swing["impact"] = simulated.impact(seen, seq)
        weighed = simulated.sentences(swing["impact"])
    if as_json:
        terminal.say_json(msgspec.to_builtins(explanation) | swing)
        return
    show(explanation)
    if weighed:
        terminal.say("\nDid it matter?")
    for sentence in weighed:
        terminal.say(terminal.folded("  ", sentence))


def show(explanation: "Explanation") -> None:
    from passado_replay.explain.proof import RECIPE
    from passado_replay.explain.text import rows

    console = terminal.console()
    when = f", second {explanation.second}" if explanation.second else ""
    console.print(printable(explanation.title + when), style="bold underline")
    for note in explanation.notes:
        terminal.say(note)
    width = len(str(explanation.steps[-1].seq)) + 1
    for step in explanation.steps:
        asked = step.seq == explanation.seq
        text = f"[undone at #{step.undone_by}] {step.text}" if step.undone_by else step.text
        terminal.say()
        line = terminal.folded(f"{'>' if asked else ' '} {f'#{step.seq}':<{width}}  ", text)
        console.print(line, style="bold", soft_wrap=True)
        for row in rows(step):
            line = terminal.folded(f"{row.figure:>{width + 6}}  {'  ' * row.aside}", row.text)
            console.print(line, style="dim" if row.aside else None, soft_wrap=True)
    commands = {step.seq: step.dice.command for step in explanation.steps if step.dice and step.dice.command}
    if commands:
        terminal.say("\n" + terminal.folded("", f"To check the dice without Passado, run these. {RECIPE}"))
    for seq, line in commands.items():
        console.print(f"  {line}  # {seq}", style="dim", soft_wrap=True)
