"""The file named by --log, kept level with the fight."""

from collections.abc import Sequence
from pathlib import Path

from passado import terminal
from passado_events import files, logfile
from passado_events.errors import PassadoError
from passado_events.lines import to_bytes
from passado_events.records import Record


class LogCopy:
    """The store is what lasts, so a file that cannot be written earns a warning and play goes on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written = 0  # records
        self._left: tuple[int, int] | None = None  # the file's inode and size, as this process left it
        self._complaint = ""

    def update(self, records: Sequence[Record], *, final: bool = False) -> bool:
        """Whether the file now holds them. A pipe cannot be gone back to, so it gets only the final log."""
        try:
            with files.explained(self.path):
                if files.is_stream(self.path):
                    if final:
                        logfile.write_log(self.path, records)
                elif final or not self._append(records):
                    logfile.write_log(self.path, records)
                    self._note(records, len(to_bytes(records)))
        except PassadoError as error:
            if str(error) != self._complaint:
                terminal.warn(f"warning: {error} The fight itself is safe in the store.")
            self._complaint, self._left = str(error), None
            return False
        self._complaint = ""
        return True

    def _append(self, records: Sequence[Record]) -> bool:
        """False if anyone else has touched the file."""
        if self._left is None or not self.path.is_file():
            return False
        with files.one_writer(self.path):
            now = self.path.stat()
            if (now.st_ino, now.st_size) != self._left:
                return False
            with self.path.open("ab") as file:
                added = file.write(to_bytes(records[self._written :]))
            self._note(records, now.st_size + added)
        return True

    def _note(self, records: Sequence[Record], size: int) -> None:
        self._written, self._left = len(records), (self.path.stat().st_ino, size)
