"""Move leads through five steps: gather the sources, review, choose a place, hand over, check."""

from memport.web.move import arrival, destination, handover, review, sources
from memport.web.move.work import blueprint

__all__ = ["arrival", "blueprint", "destination", "handover", "review", "sources"]
