"""The graph of what each printed proof uses, for Mermaid, which GitHub draws."""

from ..claims.records import GAPS, PARTIAL
from .coverage import Coverage, Graph

_FILLS = {"proved": "#b7e4c7", "supported": "#cfe3f7", "refuted": "#f6b8b2", "undefined": "#f6b8b2"}
_FILLS |= {PARTIAL: "#f7f0b8", GAPS: "#fbd5a5"}
_NO_VERDICT = "#e4e4e4"


def mermaid(coverage: Coverage, graph: Graph) -> str:
    lines, group = ["flowchart LR"], list(graph)
    for position, id in enumerate(group):
        entry = coverage.decisive(id)
        status = (entry.record.standing or entry.record.text_kind) if entry else "not covered"
        fill = _FILLS.get(entry.record.column if entry else "", _NO_VERDICT)
        lines.append(f'  n{position}["{_label(f"{id}: {status}")}"]')
        lines.append(f"  style n{position} fill:{fill},stroke:#555,color:#000")
    for position, id in enumerate(group):
        lines += [f"  n{group.index(used)} --> n{position}" for used in graph[id]]
    return "\n".join(lines)


def _label(words: str) -> str:
    return "".join(c if c.isalnum() or c in " -:" else f"#{ord(c)};" for c in words)
