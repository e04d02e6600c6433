"""Bots that are programs, in any language. docs/contests.md has the protocol."""
