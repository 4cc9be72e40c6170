"""A campaign as one file."""

from pathlib import Path

from passado_events import files, logfile
from passado_events.errors import BadLog, PassadoError
from passado_replay.campaign.log import CampaignLog
from passado_replay.files import any_in


def contents(log: CampaignLog) -> bytes:
    if fault := log.fault():
        raise BadLog(f"The campaign is damaged or altered in its store. {fault.message}")
    data = log.to_jsonl()
    if len(data) > logfile.MAX_FILE_BYTES:
        raise PassadoError(
            f"The campaign is past the {logfile.MAX_FILE_BYTES >> 20} MiB that a file of logs may take. "
            "`verify`, `rolls` and `report` can still read it from its store, by name."
        )
    return data


def write(path: Path, log: CampaignLog) -> None:
    """Whole or not at all, and over nothing but an earlier copy of the same campaign."""

    def check(file: Path) -> None:
        if not file.is_file() or file.stat().st_size == 0:
            return
        try:
            old = any_in(logfile.read_bytes(file), str(file))
        except PassadoError as error:
            raise files.kept(file, "it is not a campaign that this Passado can read") from error
        if not isinstance(old, CampaignLog) or old.own.fight != log.own.fight:
            raise files.kept(file, "it is the log of something else")
        now = {one.fight: one for one in (log.own, *log.fights)}
        for one in (old.own, *old.fights):
            logfile.check_nothing_lost(file, one.records, now[one.fight].records if one.fight in now else ())

    files.write(path, contents(log), check)
