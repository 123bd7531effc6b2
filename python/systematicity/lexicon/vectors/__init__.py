"""Readers of meaning vectors."""
