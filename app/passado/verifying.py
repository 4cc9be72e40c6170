"""Verifying whatever a caller names."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from passado_events import logfile
from passado_replay.files import verify_any, verify_file
from passado_replay.log import Log
from passado_replay.stories import Held
from passado_replay.verdict import Verdict

if TYPE_CHECKING:
    from passado.storage import StoreLike
    from passado_replay.campaign.log import CampaignLog


def verify(
    log: "Log | CampaignLog | str | Path",
    receipt: Held = None,
    *,
    store: "StoreLike" = None,
    witness: str | None = None,
    against: "Log | CampaignLog | str | Path | None" = None,
) -> Verdict:
    """Checks the chain, the dice and the rules of a fight or a campaign, stored or in a file, or of evidence.

    `receipt` is one or several, short or signed. `witness` is your own key, and `against` a second log."""
    other = None if against is None else _found(against, store)
    if isinstance(log, str | Path) and os.path.exists(log) and not os.path.isdir(log):
        return verify_file(logfile.read_bytes(log), str(log), receipt, witness, other)
    return verify_any(_found(log, store), receipt, witness, other)


def _found(log: "Log | CampaignLog | str | Path", store: "StoreLike") -> "Log | CampaignLog":
    if not isinstance(log, str | Path):
        return log
    from passado.storage import read_any  # a file alone needs no store

    return read_any(log, store=store)
