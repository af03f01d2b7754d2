"""Grundy values in machine code."""
