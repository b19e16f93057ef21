"""Word documents: the body with its tables and text boxes, then notes, headers and footers.

Read by hand, since the libraries for it keep hidden text, drop list numbers and fonts, and hold
the XML as a tree of ten times its size.
"""

import io
import re
from zipfile import ZipFile

from lxml import etree

from tether.knowledge.readers import archives
from tether.knowledge.readers.docx.body import Body
from tether.knowledge.readers.docx.definitions import Definitions, Links
from tether.knowledge.readers.text import Read, Unreadable
from tether.plumbing.settings import KB

MARGINS = re.compile(r"word/(footnotes|endnotes|header\d*|footer\d*)\.xml")


def read_docx(content: bytes) -> Read:
    definitions = Definitions()
    body = Body(definitions)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            names = sorted(set(archive.namelist()))
            for part in ("word/styles.xml", "word/numbering.xml"):
                _parse(archive, part, definitions)
            main = next(filter(archives.MAIN_PARTS["docx"].fullmatch, names))
            for part in (main, *filter(MARGINS.fullmatch, names)):
                body.links = Links()
                _parse(archive, part.replace("/", "/_rels/") + ".rels", body.links)
                _parse(archive, part, body)
    except (*archives.DAMAGE, etree.XMLSyntaxError, StopIteration):
        raise Unreadable("The file is damaged, or is not DOCX. Save it again from Word.") from None
    return body.flow.text.titled(body.flow.first_heading)


def _parse(archive: ZipFile, part: str, target: Body | Definitions | Links) -> None:
    if part not in archive.NameToInfo:
        return
    parser = etree.XMLParser(target=target, resolve_entities=False)  # type: ignore[call-overload]
    with archive.open(part) as stream:
        while block := stream.read(256 * KB):
            parser.feed(block)
    parser.close()
