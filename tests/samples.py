"""Builds small files of the formats that are not plain text."""

import io
import re
import zipfile

import xlsxwriter

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_CORE = """<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Mills</dc:title>
    <dc:creator>Ann Lee</dc:creator><dc:date>1851-10-18T09:00:00Z</dc:date></metadata>"""


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def paragraph(text, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, **parts):
    """`parts` are the contents of other files in word/, such as `footnotes`."""
    parts["document"] = f"<w:body>{body}</w:body>"
    members = {f"word/{k}.xml": f"<w:{k} {_WORD}>{v}</w:{k}>" for k, v in parts.items()}
    return zipped({**members, "docProps/core.xml": _CORE})


def epub(pages, nav=None, ncx=None, **others):
    """`pages` are bodies by file name, in the spine's order. The manifest is in the opposite."""
    pages = {"nav.xhtml": f"<nav><ol>{nav}</ol></nav>", **pages} if nav else pages
    items = [
        f'<item id="{name}" href="{name.replace(" ", "%20")}" '
        f'properties="{"nav" * (name == "nav.xhtml")}"/>'
        for name in reversed(pages)
    ]
    items += ['<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'] * bool(ncx)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/a.opf"/></container>',
            "b/a.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{_CORE}'
            f"<manifest>{''.join(items)}</manifest><spine>{spine}</spine></package>",
            "b/toc.ncx": f"<ncx>{ncx}</ncx>",
            **{
                f"b/{name}": f"<html><head><title/></head><body>{body}</body></html>"
                for name, body in pages.items()
            },
            **{f"META-INF/{name}.xml": content for name, content in others.items()},
        }
    )


def pdf(*pages, trailer=""):
    """Each page is a list of lines, in which what stands in braces is raised."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Title(Mills)/Author(Ann Lee)>>",
    ]
    for lines in pages:
        drawn = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line})'" for line in lines) + " ET"
        drawn = drawn.replace("{", ")' /F 7 Tf 4 Ts (").replace("}", ")Tj /F 10 Tf 0 Ts (")
        drawn = re.sub(r"(0 Ts \([^)]*\))'", r"\1Tj", drawn)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{each}\nendobj\n"
    root = f"<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>"
    return f"{file}{table}trailer\n{root}\nstartxref\n{len(file)}\n%%EOF".encode()


def xlsx(**sheets):
    """Each sheet is a list of rows, or cells by address. One named `hidden` is."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if isinstance(rows, dict):
                for address, value in rows.items():
                    sheet.write(address, value)
            else:
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if name == "hidden":
                sheet.hide()
    return buffer.getvalue()
