"""Fights by the thousand, on the engine that runs the table, with no hashing and no store."""
