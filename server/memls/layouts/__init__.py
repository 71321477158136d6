"""The layouts, one to a module."""

from memls.layouts.agent import Agent
from memls.layouts.base import Base
from memls.layouts.basic_memory import BasicMemory
from memls.layouts.concept import Concept
from memls.layouts.memory_file import MemoryFile
from memls.layouts.okf import Okf
from memls.layouts.other_agent import OtherAgent
from memls.layouts.plain import Plain
from memls.layouts.scope import Scope
from memls.layouts.wiki import Wiki
from memls.model.layout import Layout

LAYOUTS: dict[str, type[Layout]] = {
    layout.name: layout
    for layout in (Scope, Okf, Wiki, Concept, OtherAgent, Agent, Base, Plain, BasicMemory, MemoryFile)
}
"""The layouts by name, in the order in which they are tried on a folder."""

_TELLING_FOLDERS = ("entries", "mem", "wiki", "llmmem", "memory-bank")


def tells_of_layout(name: str) -> bool:
    """Whether a file or folder of this name helps to recognise some layout, or says where its entries are."""
    markers = (marker.lower() for layout in LAYOUTS.values() for marker in layout.markers)
    return name.lower() in (*markers, *_TELLING_FOLDERS)
