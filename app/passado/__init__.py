"""Passado."""
