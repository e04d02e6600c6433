"""Plays games at a table, within one process."""
