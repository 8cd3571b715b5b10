"""Deciding what becomes of each entry in one target, and keeping the ledger of that."""
