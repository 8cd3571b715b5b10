"""This is the only code that writes. It replaces files, and keeps the journal and snapshots."""
