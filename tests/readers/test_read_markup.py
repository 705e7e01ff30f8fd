import pytest

from cimiao.errors import CimiaoError

TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:cb="http://www.cbeta.org/ns/1.0">
<teiHeader><title>書名</title><charDecl>
  <char xml:id="C1"><mapping type="unicode">U+20BB7</mapping></char>
  <char xml:id="C2"><charProp><localName>normalized form</localName><value>峰</value></charProp></char>
</charDecl></teiHeader>
<text><body><cb:mulu>目錄</cb:mulu><pb ed="X" n="0001a"/>
<lb ed="X" n="0001a01"/><head>題目<note place="inline">小注</note></head><p>問道於<persName>雲
<lb ed="X" n="0001a02"/><lb ed="R" n="0900b09"/>棲<!-- 按語 --></persName><note place="foot">校記</note>先生。
  <app><lem>柏</lem><rdg>松</rdg></app><choice><sic>村</sic><corr>樹</corr></choice>
  在<g ref="#C1">\U000f0001</g><g ref="#C2"/><g ref="#C3"/>。</p></body>
<back><p>校勘記</p></back></text></TEI>"""
KANRIPO = """# -*- mode: mandoku-view -*-
#+TITLE: 書名
<pb:KR0a0000_WYG_001-1a>¶
** 卷一
　山居記¶
山中有客自遠方來問道於東山雲¶
<pb:KR0a0000_WYG_001-1b>¶
棲先生先生不答但指&KR0001;(庭前柏樹/已三百年)¶
(相傳為開/山所植)客遂去¶
明日又來¶
"""


def test_tei(read, place):
    passages = read("a.xml", TEI)
    assert passages[0].text == "題目\n小注\n問道於雲棲先生。柏樹在𠮷峰〓。"
    assert (place(passages, "雲棲"), place(passages, "先生")) == ("0001a01", "0001a02")


def test_a_tei_fragment_is_cited_by_page_and_line(read, place):
    passages = read("a.xml", '<div xmlns="http://www.tei-c.org/ns/1.0"><pb n="4"/><p>雲<lb n="2"/>棲</p></div>')
    assert (passages[0].text, place(passages, "雲"), place(passages, "棲")) == ("雲棲", "page 4", "page 4, line 2")


def test_other_xml(texts):
    content = '<?xml version="1.0" encoding="GBK"?><d><t>山中有客来</t><c>问道于<b>云</b>栖先生，先生不答。</c></d>'
    assert texts("a.xml", content.encode("gbk")) == ["山中有客来\n问道于云栖先生，先生不答。"]


def test_damaged_xml_is_refused(read):
    with pytest.raises(CimiaoError, match=r"a\.xml: not valid XML: .*line 2"):
        read("a.xml", "<a>\n<b></a>")


def test_xml_reads_inner_entities_but_no_outside_ones(texts, write, tmp_path):
    assert texts("a.xml", '<!DOCTYPE a [<!ENTITY e "雲棲">]><a>&e;先生</a>') == ["雲棲先生"]
    write("secret.txt", "秘密")
    write("secret.dtd", '<!ENTITY e "秘密">')
    outside = (tmp_path / "secret").as_uri()
    for doctype in (f'[<!ENTITY e SYSTEM "{outside}.txt">]', f'SYSTEM "{outside}.dtd"'):
        with pytest.raises(CimiaoError, match="Entity 'e' not defined"):
            texts("a.xml", f"<!DOCTYPE a {doctype}><a>&e;</a>")


def test_xml_that_names_a_dtd_or_repeats_an_id_is_read(texts):
    assert texts("a.xml", '<!DOCTYPE a SYSTEM "a.dtd"><a><p xml:id="x">甲</p><p xml:id="x">乙</p></a>') == ["甲\n乙"]


def test_html(read, place):
    passages = read(
        "a.html",
        "<html><head><title>网站</title><style>样式</style></head><body><script>脚本</script>\n"
        "<h1>标题</h1><p>椰云<b>拿</b>\n  铁 &amp; Nova\n<i>Air</i><br><ruby>云<rt>yún</rt></ruby>栈\n"
        "<table><tr><td>甲<td>乙</table><pre>丙\n丁</pre></body></html><p>附记",
    )
    assert passages[0].text == "标题\n椰云拿铁 & Nova Air\n云栈\n甲\n乙\n丙\n丁\n附记"
    assert place(passages, "椰云") == "line 2"


def test_html_with_many_unclosed_tags(texts):
    assert texts("a.html", "<font>甲" * 600) == ["甲" * 600]
    with pytest.raises(CimiaoError, match="cannot be parsed past line 1"):
        texts("a.html", "<font>甲" * 5000)


def test_markdown(read, place):
    passages = read(
        "a.md",
        "---\ntitle: 元数据\n---\n# 标题\n\n椰云**拿铁**和[云栈](https://example.org/链接)![图](a.png)\n\n"
        "| 甲 | 乙 |\n|---|---|\n| 丙 | 丁 |\n\n<div>戊</div>\n\n```\n己\n```\n",
    )
    assert passages[0].text.split() == ["标题", "椰云拿铁和云栈", *"甲乙丙丁戊己"]
    assert [place(passages, word) for word in ("云栈", "丁", "己")] == [":6", ":10", ":15"]


def test_docx(read, document, place):
    body = (
        "<p><r><t>标题</t></r></p><p><pPr><tabs><tab/></tabs></pPr><r><t>椰云</t></r><del><r><delText>删</delText></r></del>"
        "<ins><r><t>拿铁</t><tab/><t>好</t></r></ins><r><instrText>PAGE</instrText></r></p>"
        "<tbl><tr><tc><p><r><t>甲</t><br/><t>乙</t></r></p></tc></tr></tbl>"
    )
    notes = "<footnote><p><r><separator/></r></p></footnote><footnote><p><r><t>脚注</t></r></p></footnote>"
    passages = read("a.docx", document(body, footnotes=notes))
    assert passages[0].text == "标题\n椰云拿铁 好\n甲\n乙\n脚注"
    assert (place(passages, "拿铁"), place(passages, "脚注")) == ("paragraph 2", "footnote 1")


def test_kanripo(read, place):
    passages = read("a.txt", KANRIPO)
    assert passages[0].text.split("\n") == [
        "卷一",
        "　山居記",
        "山中有客自遠方來問道於東山雲棲先生先生不答但指〓(庭前柏樹已三百年相傳為開山所植)客遂去",
        "明日又來",
    ]
    assert (place(passages, "雲棲"), place(passages, "先生")) == ("page 001-1a", "page 001-1b")


def test_cbeta_text(read, place):
    passages = read("a.txt", "題目\n[0001a05] 山中有客。\n[0001b02] 先生不答。\n【版本記錄】電子佛典\n")
    assert (passages[0].text, place(passages, "先生")) == ("題目\n山中有客。\n先生不答。", "0001b02")
    lines = ["題目", "山中有客自遠方來問道於東山雲", "棲先生。", "明日又來。"]
    passages = read("b.txt", "".join(f"T01n0001_p0001a0{at}║{line}\n" for at, line in enumerate(lines, 1)))
    assert passages[0].text == "題目\n山中有客自遠方來問道於東山雲棲先生。\n明日又來。"
    assert place(passages, "先生") == "0001a03"
