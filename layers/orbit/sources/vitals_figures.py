"""One page's Core Web Vitals."""

from dataclasses import dataclass, field

POOR = {"lcp_ms": 4000, "inp_ms": 500, "cls": 0.25}


@dataclass
class Vitals:
    url: str
    is_whole_site: bool = False
    """The figures are for all the origin's pages together."""
    lcp_ms: float | None = None
    inp_ms: float | None = None
    cls: float | None = None
    """These three are the 75th percentile of 28 days, on phones. None is too few visits."""
    lab_score: int | None = None
    remedies: list[str] = field(default_factory=list)
    """What the lab test says would save the most time."""

    @property
    def poor(self) -> dict[str, float]:
        figures = {name: getattr(self, name) or 0 for name in POOR}
        return {name: figure for name, figure in figures.items() if figure > POOR[name]}
