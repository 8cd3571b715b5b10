"""Backups: make a snapshot, see what was learned and forgotten, and give entries back."""

from memport.web.backups import browsing, giving_back, making
from memport.web.backups.steps import blueprint

__all__ = ["blueprint", "browsing", "giving_back", "making"]
