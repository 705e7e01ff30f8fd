"""Learn a corpus's recurring words before cutting it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cimiao.discovery.shortlist import found_table, shortlist_words
from cimiao.discovery.survey import SHORTLISTED, surveying
from cimiao.lexicon.table import Table
from cimiao.settings import PathName, Settings


def learn(
    strings: Sequence[str], paths: Sequence[PathName], settings: Settings, spooled: Collection[str] = ()
) -> tuple[Table, int]:
    """The corpus's candidates, and the genre that it opens in. Its progress runs from 0 to 1."""
    own = replace(
        settings,
        phrases=False,
        default_dictionary=True,
        progress=lambda doing, done: settings.report(doing, done / SHORTLISTED),
    )
    with surveying(strings, paths, own, spooled=spooled) as survey:
        if not survey.parts or not getattr(survey.job.model(survey.models[0]), "adapts", True):
            return Table(), 0
        return found_table(survey, shortlist_words(survey)), int(survey.job.store["outline-0"]["genre"][0])
