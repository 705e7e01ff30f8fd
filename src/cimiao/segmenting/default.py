"""One shared segmenter behind module-level functions, as jieba has. It loads when the first of them is used."""

from cimiao.segmenting.segmenter import Segmenter

_segmenter = Segmenter()

cut = lcut = _segmenter.cut
cut_for_search = lcut_for_search = _segmenter.cut_for_search
tokenize = _segmenter.tokenize
add_word = _segmenter.add_word
del_word = _segmenter.del_word
load_userdict = _segmenter.load_userdict
