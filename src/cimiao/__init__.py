"""Find the words that a dictionary lacks in Chinese text, and cut text into words.

Importing the package loads neither Numba nor a model: each name is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cimiao.errors import CimiaoError

if TYPE_CHECKING:
    from cimiao.discovery.comparing import compare
    from cimiao.discovery.explaining import explain
    from cimiao.discovery.findings import Findings, Word
    from cimiao.discovery.listing import discover
    from cimiao.discovery.trends import Trend, Trends
    from cimiao.export.exporting import documents_holding, export_words
    from cimiao.learning.evaluation import evaluate
    from cimiao.learning.training import train
    from cimiao.segmenting.default import (
        add_word,
        cut,
        cut_for_search,
        del_word,
        lcut,
        lcut_for_search,
        load_userdict,
        tokenize,
    )
    from cimiao.segmenting.segmenter import Segmenter

__version__ = "0.1.0"
__all__ = [
    "CimiaoError",
    "Findings",
    "Segmenter",
    "Trend",
    "Trends",
    "Word",
    "add_word",
    "compare",
    "cut",
    "cut_for_search",
    "del_word",
    "discover",
    "documents_holding",
    "evaluate",
    "explain",
    "export_words",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "tokenize",
    "train",
]

_HOMES = {
    "Findings": "discovery.findings",
    "Segmenter": "segmenting.segmenter",
    "Trend": "discovery.trends",
    "Trends": "discovery.trends",
    "Word": "discovery.findings",
    "compare": "discovery.comparing",
    "discover": "discovery.listing",
    "documents_holding": "export.exporting",
    "evaluate": "learning.evaluation",
    "explain": "discovery.explaining",
    "export_words": "export.exporting",
    "train": "learning.training",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'cimiao' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"cimiao.{_HOMES.get(name, 'segmenting.default')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
