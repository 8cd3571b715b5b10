"""Instruction files: AGENTS.md, CLAUDE.md, GEMINI.md, and the rules of Cursor and Copilot.

They are read and written alike. Each client's module holds only what sets it apart.
"""

from memport.formats.instructions.agents_md import AgentsMd
from memport.formats.instructions.claude_md import ClaudeMd
from memport.formats.instructions.copilot import Copilot
from memport.formats.instructions.cursor import Cursor
from memport.formats.instructions.gemini_md import GeminiMd

AGENTS_MD = AgentsMd()
CLAUDE_MD = ClaudeMd()
GEMINI_MD = GeminiMd()
CURSOR = Cursor()
COPILOT = Copilot()
