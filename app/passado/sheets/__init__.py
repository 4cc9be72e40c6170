"""Fighters as people keep them: GCS sheets and typed stat blocks, turned into encounter entries."""

from passado.sheets.importing import Imported, import_fighters, is_encounter

__all__ = ["Imported", "import_fighters", "is_encounter"]
