import sys
from typing import Annotated

import typer

import cimiao
from cimiao.cli import options
from cimiao.cli.terminal import count_of, say
from cimiao.errors import CimiaoError

TOOLS = "jieba, pkuseg, hanlp, thulac, lac, ik, rime, huggingface, qwen, docusky or excel"


def export(
    source: Annotated[str, typer.Argument(metavar="LIST_OR_WORKSPACE", help="Of a workspace, the accepted words.")],
    to: Annotated[str | None, typer.Option(metavar="TOOL", help=f"{TOOLS}.")] = None,
    output: options.Output = None,
    documents: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help="List the record ids or files of this corpus that hold the words, for reindexing. May be repeated.",
        ),
    ] = None,
    text_field: options.TextField = None,
    encoding: options.Encoding = None,
) -> None:
    """Write words as another tool's dictionary, or list the documents that hold them."""
    from cimiao.export.dictionaries import check_format, dictionary_bytes
    from cimiao.export.exporting import entries_of

    if to:
        check_format(to)
    if not to and not documents:
        raise CimiaoError(f"name the tool with --to: {TOOLS}")
    if to and not output and (documents or to == "docusky"):
        raise CimiaoError("name a file for the dictionary with -o")
    files = options.files_for(documents or [], output, [source])
    if source == "-" and "-" in files:
        raise CimiaoError("standard input can be the list or the corpus, but not both")
    if not (entries := entries_of(source)):
        raise CimiaoError(f"{'standard input' if source == '-' else source}: empty: it has no words, or none accepted")
    if to and output:
        cimiao.export_words(entries, output, to)
        say(f"Read {count_of(len(entries), 'word')}; wrote {output}.")
    elif to:
        sys.stdout.buffer.write(dictionary_bytes(entries, to))
    if documents:
        from cimiao.export.documents import write_documents

        found = cimiao.documents_holding(entries, files, text_field, encoding)
        say(f"Found the words in {count_of(write_documents(found, None if to else output), 'document')}.")
    sys.stdout.flush()
