"""The only code that writes: files, the journal, and snapshots."""
