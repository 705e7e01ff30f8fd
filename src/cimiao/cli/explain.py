from typing import TYPE_CHECKING, Annotated

import typer

from cimiao.cli import options
from cimiao.cli.terminal import count_of, progress_bar

if TYPE_CHECKING:
    from cimiao.discovery.evidence import Rival
    from cimiao.discovery.explaining import Explanation
    from cimiao.index.concordance import Tally

CONTEXT = 12
SIGNS = {"\n": "¶", " ": "␠"}


def tallies(listed: "list[Tally]") -> str:
    return "  ".join(f"{SIGNS.get(text, text)} {count:,}" for text, count in listed)


def rivals(listed: "list[Rival]") -> str:
    def standing(rival: "Rival") -> str:
        if rival.score is not None:
            return f"listed, {rival.count:,}"
        return ("dictionary" if rival.known else "not listed") + (f", {rival.count:,}" if rival.count else "")

    return "  ".join(f"{rival.word} ({standing(rival)})" for rival in listed[:5])


def show(explanation: "Explanation") -> None:
    from rich.cells import cell_len

    evidence = explanation.evidence
    print(explanation.verdict)
    rows = {}
    if evidence.occurrences:
        characters = ["", *evidence.spellings[0].text]
        rows = {
            "Occurrences": f"{evidence.occurrences:,} in {count_of(evidence.documents, 'document')}; "
            f"{evidence.uses:,} read as one unit",
            "Chance of a cut": " ".join(f"{c} {gap:.2f}" for c, gap in zip(characters, evidence.gaps, strict=True)),
            "Read as": "  ".join(f"{'|'.join(words)} {count:,}" for words, count in evidence.readings[:5]),
            "Before it": tallies(evidence.left),
            "After it": tallies(evidence.right),
            "Spellings": tallies(evidence.spellings) * ([text for text, _ in evidence.spellings] != [explanation.word]),
        }
    rows |= {"Longer rivals": rivals(evidence.longer), "Shorter rivals": rivals(evidence.shorter)}
    if any(rows.values()):
        print("", *(f"{name:<17}{text.strip()}" for name, text in rows.items() if text), sep="\n")
    if explanation.lines:
        print("\nLines, with the chance that it is one unit there:")
    for left, word, right, citation, chance in explanation.lines:
        before, after = left[-CONTEXT:], right[:CONTEXT]
        indent, fill = (" " * (2 * CONTEXT - cell_len(side)) for side in (before, after))
        print(f"{chance:.2f}  {indent}{before}【{word}】{after}{fill}  {citation}")


def explain(
    word: Annotated[str, typer.Argument(metavar="WORD", help="Any string, in either script.")],
    paths: options.Paths,
    known: options.Known = None,
    workspace: options.Workspace = None,
    default_dictionary: options.DefaultDictionary = True,
    model: options.Model = "auto",
    method: options.Method = None,
    assignments: options.Set = None,
    min_score: options.MinScore = None,
    min_count: options.MinCount = 1,
    phrases: options.Phrases = True,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    memory: options.Memory = "2GB",
) -> None:
    """Say why discover does or does not list a string."""
    from cimiao.discovery.evidence import checked
    from cimiao.discovery.explaining import explanation_of
    from cimiao.discovery.survey import surveying

    word = checked(word)
    with progress_bar() as progress:
        settings = options.settings_of(locals())
        with surveying([], paths, settings) as survey:
            explanation = explanation_of(word, survey, settings)
    show(explanation)
