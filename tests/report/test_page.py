import html
import re
from base64 import b64decode

from jaxbearing.report.page import Image, Note, Page, Section
from jaxbearing.report.table import Table


def page_of(text):
    table = Table(text, [text], [[text]], text)
    blocks = [text, Note(text), Note(text, warning=True), table, Image(b"\x89PNG", text)]
    return Page(text, [Section(text, blocks)] * 3, text).to_html()


def test_users_text_is_only_ever_text():
    text = '"><script>{{ 轴承 }}</script> & é'
    assert "<script" not in page_of(text)
    assert html.unescape(page_of(text)) == page_of("PLAIN").replace("PLAIN", text)


def test_every_address_leads_into_the_page_itself():
    page = page_of("text")
    links = re.findall(r'<a href="#(.*?)"', page)
    assert len(links) == 3
    assert links == re.findall(r'<section id="(.*?)"', page)
    assert all(url.startswith(("#", "data:")) for url in re.findall(r'(?:src|href)="(.*?)"', page))
    assert b64decode(re.search(r'base64,(.*?)" alt="text"', page)[1]) == b"\x89PNG"


def test_blocks_keep_their_order_and_a_warning_is_more_than_a_colour():
    blocks = ["one", Note("two"), Table("", ["three"], []), Note("four", warning=True)]
    main = Page("", [Section("zero", blocks)]).to_html().split("<main>")[1].split("</main>")[0]
    assert re.sub("<.*?>", " ", main).split() == ["zero", "one", "two", "three", "Warning.", "four"]
