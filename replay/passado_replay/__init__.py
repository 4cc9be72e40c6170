"""Verifying, explaining and branching a log."""
