"""Learn a corpus's recurring words before cutting it."""

from collections.abc import Sequence
from dataclasses import replace

from cimiao.discovery.rounds import open_shard
from cimiao.discovery.shortlist import found_table, shortlist_words
from cimiao.discovery.survey import surveying
from cimiao.lexicon.table import Table
from cimiao.settings import PathName, Settings


def learn(strings: Sequence[str], paths: Sequence[PathName], settings: Settings) -> tuple[Table, int]:
    """The corpus's candidates, and the genre that it opens in."""
    with surveying(strings, paths, replace(settings, phrases=False, default_dictionary=True)) as survey:
        if not survey.parts or not getattr(survey.job.model(survey.models[0]), "adapts", True):
            return Table(), 0
        return found_table(survey, shortlist_words(survey)), open_shard(survey.job, survey.parts[0])[3].genre
