"""What can be set. docs/xmseg.md describes each."""

from dataclasses import dataclass

from cimiao.methods.parameters import parameter

HIGHEST_ORDER = 8


@dataclass(frozen=True)
class Parameters:
    order: int = parameter(3, 0, HIGHEST_ORDER)
    escape: str = parameter("D", choices=("A", "B", "C", "D"))
    sentence_weight: int = parameter(1, 1, 1000, training=True)
    lexicon_weight: int = parameter(3, 0, 1000)
    lexicon_size: int = parameter(88_694, 0, 1_000_000)
    local: bool = parameter(True)
    local_weight: int = parameter(1, 1, 1000)
    fragments: str = parameter("unknown", choices=("single", "unknown"))
    leniency: float = parameter(2.0, 0, 1000)
