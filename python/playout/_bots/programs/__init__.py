"""Bots that are programs, in any language. docs/programs.md has the protocol."""
