"""Cut one short text in one call. For a query of ten characters, handing arrays to a kernel costs more than the
cutting does, so the tables go over once, as a single object, and the text as bytes."""

from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import typeof, types
from numba.experimental import structref

from cimiao.compiled import brief_kernel
from cimiao.corpus.characters import Codes, character_table
from cimiao.lattice.strings import fill_apart
from cimiao.methods.crf.network import Clues, Network
from cimiao.methods.crf.passes import run


@structref.register
class TablesType(types.StructRef):
    pass


class Tables(structref.StructRefProxy):
    pass


structref.define_proxy(Tables, TablesType, ["characters", "network", "clues", "no_chances"])


@brief_kernel
def gather(characters: Codes, network: Network, clues: Clues, no_chances: Any) -> Any:
    return Tables(characters, network, clues, no_chances)


@brief_kernel
def cut_bytes(tables: Any, text: bytes, out: bytearray) -> int:
    """From UTF-32 to UTF-32 with a NUL between tokens. Returns how many bytes that is."""
    codes = np.frombuffer(text, np.uint32)
    ends = np.empty(len(codes) + 2, np.int64)
    ends[0] = len(codes)
    run(tables.characters, tables.network, tables.clues, codes, ends[:1], ends[1:], tables.no_chances)
    return 4 * fill_apart(tables.characters, codes, ends[1:], np.bool_(False), np.frombuffer(out, np.uint32))


@cache
def entry_point(tables_type: Any) -> Any:
    """The compiled function itself, with no look at the types of its arguments on each call."""
    return cut_bytes.compile((tables_type, typeof(b""), typeof(bytearray())))


def quick_cutter(network: Network, clues: Clues) -> Callable[[str], list[str]]:
    tables = gather(character_table(), network, clues, np.zeros((0, 2), np.float32))
    compiled = entry_point(typeof(tables))

    def cut(text: str) -> list[str]:
        out = bytearray(8 * len(text) + 4)
        del out[compiled(tables, utf_32_le_encode(text, "surrogatepass")[0], out) :]
        return utf_32_le_decode(out, "surrogatepass")[0].split("\0")

    return cut
