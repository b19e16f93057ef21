"""Builds the files that the readers are given."""

import io
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
# Maps each two-byte code to the same code point, so that any script can be written.
TO_UNICODE = (
    b"begincmap\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n4 beginbfrange\n"
    + b"".join(b"<%02X00> <%02XFF> <%02X00>\n" % ((high,) * 3) for high in (0, 4, 0x10, 0xFB))
    + b"endbfrange\nendcmap"
)
SIMPLE_FONTS = (
    b"/H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    b"/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>"
    b"/G<</Type/Font/Subtype/TrueType/BaseFont/ABCDEF+AcadNusx/Encoding/WinAnsiEncoding>>"
)
IMAGE = b"q 100 0 0 100 0 0 cm /Scan Do Q"


def writing(*lines):
    """A page's instructions for drawing these lines."""
    shown = b" T* ".join(b"<%s> Tj" % line.encode("utf-16-be").hex().encode() for line in lines)
    return b"BT /F 12 Tf 14 TL 72 720 Td %s ET" % shown


def put(x, y, text, size=10, font="H", before=""):
    """Instructions for words at one place, in Helvetica: bold as font B. Font G is AcadNusx."""
    return f"q {before} BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET Q ".encode()


def pdf(*pages, annotations=b""):
    """Pages with the same instructions share one stream."""
    drawings = list(dict.fromkeys(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>"
        % (len(pages), b" ".join(b"%d 0 R" % (6 + n) for n in range(len(pages)))),
        b"<</Type/Font/Subtype/Type0/BaseFont/Any/Encoding/Identity-H/ToUnicode 4 0 R"
        b"/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Any>>]>>",
        _stream(TO_UNICODE),
        _stream(b"\0", b"/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray"),
        *(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"
            b"/Resources<</Font<</F 3 0 R%s>>/XObject<</Scan 5 0 R>>>>/Annots[%s]>>"
            % (6 + len(pages) + drawings.index(page), SIMPLE_FONTS, annotations)
            for page in pages
        ),
        *map(_stream, drawings),
    ]
    file, table = bytearray(b"%PDF-1.7\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(file))
    return bytes(file + b"xref\n0 %d\n" % size + table + trailer)


def _stream(data, entries=b""):
    packed = zlib.compress(data, 1)
    return b"<<%s/Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (
        entries,
        len(packed),
        packed,
    )


def archive(parts):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file.getvalue()


def docx(body, styles="", **parts):
    """From WordprocessingML written without prefixes."""
    return archive(
        {
            "word/document.xml": f'<document xmlns="{WORD}"><body>{body}</body></document>',
            "word/styles.xml": f'<styles xmlns="{WORD}">{styles}</styles>',
            **{f"word/{n}.xml": f'<{n} xmlns="{WORD}">{xml}</{n}>' for n, xml in parts.items()},
        }
    )


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
