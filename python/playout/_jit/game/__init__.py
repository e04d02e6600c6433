"""Compiles the rules of a user's game into the table of functions in cpp/foreign/table.hpp."""
