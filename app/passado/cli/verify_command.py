"""`passado verify`"""

import typer

from passado import terminal
from passado.cli.arguments import AsJson, HeldReceipts, LogName, OtherLog, StoreName, WitnessKey


def command(
    log: LogName,
    receipts: HeldReceipts = None,
    witness: WitnessKey = None,
    against: OtherLog = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Check the chain, dice and rules of a fight, a campaign or evidence, and say what is proved to whom."""
    from passado import verifying
    from passado.terminal import verdict_layout

    verdict = verifying.verify(log, receipts, store=store, witness=witness, against=against)
    if as_json:
        terminal.say_json(verdict)
    else:
        verdict_layout.show(verdict)
    if not verdict.ok:
        raise typer.Exit(1)
