"""One text in each format that is read."""

import csv
import io
import json
import zipfile
from email.message import EmailMessage

import pyarrow as pa
from pyarrow import parquet

PARAGRAPHS = ["We probably don't sail today", 'The café, "Mole’s", is shut & dark']
TEXT = "".join(f"{paragraph}\n\n" for paragraph in PARAGRAPHS)
HTML = """<!doctype html><html><head><title>Home</title><style>p { font: Arial }</style></head>
<body><nav><a href="/">Start</a></nav><div><p>We pro<b>bab</b>ly don&#39;t
sail<br>today<p>The caf&eacute;, &quot;Mole&rsquo;s&quot;, is shut &amp; dark</div>
<p><code>import os</code><![if x]><div hidden><div>a</div>b</div>
<script>if (a < b) go()</script></html>"""
FROM = b"From ann@example.org Sat Jan  2 10:00:00 2027\n"


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def mail(text=TEXT, html=None, **coding):
    message = EmailMessage()
    message["From"] = "Ann <ann@example.org>"
    if text:
        message.set_content(text, **coding)
    if html:
        (message.add_alternative if text else message.set_content)(html, subtype="html")
    message.add_attachment("somebody else's words", filename="theirs.txt")
    return message.as_bytes()


def docx():
    body = """<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>We proba</w:t></w:r>
    <w:del><w:r><w:br/><w:delText>ccc</w:delText></w:r></w:del>
    <w:ins><w:r><w:t>bly</w:t></w:r></w:ins>
    <w:r><w:instrText>PAGE</w:instrText><w:tab/>
    <w:t>don't sail</w:t><w:br/><w:t>today</w:t></w:r></w:p>
    <w:tbl><w:tr><w:tc><w:p><w:r><w:t>The café, "Mole’s", is shut &amp; dark</w:t></w:r></w:p>
    </w:tc></w:tr></w:tbl>"""
    schemas = "http://schemas.openxmlformats.org"
    return zipped(
        {
            "_rels/.rels": f"""<Relationships xmlns="{schemas}/package/2006/relationships">
            <Relationship Type="{schemas}/officeDocument/2006/relationships/officeDocument"
            Target="/word/document2.xml"/></Relationships>""",
            "word/document2.xml": f"""<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">
            <w:body>{body}</w:body></w:document>""",
        }
    )


def epub(**more):
    kind = 'media-type="application/xhtml+xml"'
    return zipped(
        {
            "META-INF/container.xml": '<c xmlns="urn:c"><rootfile full-path="b/book.opf"/></c>',
            "b/book.opf": f"""<package xmlns="urn:p"><item id="a" href="one%20a.xhtml" {kind}/>
            <item id="n" href="n.xhtml" properties="nav" {kind}/>
            <itemref idref="n"/><itemref idref="a"/></package>""",
            "b/one a.xhtml": '<?xml version="1.0"?><script/>' + HTML,
            "b/n.xhtml": "<p>Contents</p>",
            **more,
        }
    )


def delimited(delimiter, above=""):
    rows = [["id", "Text"], *enumerate(PARAGRAPHS)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return (above + text.getvalue()).encode()


def parquet_file(**columns):
    parquet.write_table(pa.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


def notebook():
    cells = [{"cell_type": "markdown", "source": [text[:5], text[5:]]} for text in PARAGRAPHS]
    return json.dumps({"cells": [*cells, {"cell_type": "code", "source": "# a note"}]}).encode()


QUOTED = (
    b"From: ann@example.org\r\nContent-Type: text/plain; charset=windows-1252\r\n"
    b"Content-Transfer-Encoding: quoted-printable\r\n\r\nWe proba=\r\nbly don't sail today\r\n\r\n"
    b'The caf=E9, "Mole=92s", is shut & dark\r\n\r\n> what you wrote\r\n-- \r\nAnn\r\n'
)
SAMPLES = {
    "quoted.eml": QUOTED,
    "padded.eml": QUOTED.replace(b"\r\n-- ", b"\n--").replace(b"\r\n", b" \r"),
    "both.eml": mail(html=HTML, cte="base64", charset="cp1252"),
    "html.eml": mail(None, HTML + "<blockquote>yours</blockquote>"),
    "Sent": b"".join(FROM + mail(text) + b"\n" for text in PARAGRAPHS),
    "sent.mbox": FROM + QUOTED,
    "cur/1700000000.M1P2.host": QUOTED,
    "a.html": f"{HTML}<pre>import os</pre>".encode(),
    "a.docx": docx(),
    "a.epub": epub(),
    "a.ipynb": notebook(),
    "a.csv": delimited(","),
    "excel.csv": delimited(";", "\ufeffMy messages, 2020\r\n\r\n"),
    "a.tsv": delimited("\t"),
    "a.jsonl": "\n".join(
        json.dumps({"text": t} if t else {"id": 0}) for t in ["", *PARAGRAPHS]
    ).encode(),
    "a.parquet": parquet_file(id=[1, 2, 3], text=[*PARAGRAPHS, None]),
    "eng_news-sentences.txt": f"1\t{PARAGRAPHS[0]}\n2\t{PARAGRAPHS[1]}\n".encode(),
}
