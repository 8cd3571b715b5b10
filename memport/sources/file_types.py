"""What a file really is, by its first bytes or, if it is a zip, by its members."""

from enum import Enum

from memport.patterns import pattern
from memport.sources.source import Source
from memport.sources.tree import Tree

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")


class FileType(Enum):
    """A type of file that is not plain text. The value is what messages call it."""

    DOCX = "a Word document"
    XLSX = "an Excel workbook"
    PDF = "a PDF"
    RTF = "a rich text document"
    HTML = "a web page"
    MHTML = "a web page in one file"
    PPTX = "a PowerPoint presentation"
    OPEN_DOCUMENT = "an OpenDocument or EPUB file"
    IWORK = "a Pages, Numbers or Keynote file"
    OLD_OFFICE = "an Office file that is old (.doc, .xls) or has a password"
    PROPERTY_LIST = "a Safari web archive or another property list"
    IMAGE = "an image"
    MEDIA = "a photo, a video or a recording"
    COMPRESSED = "a compressed file that is no zip"
    DATABASE = "an SQLite database"


_BY_MEMBER = {
    "word/document.xml": FileType.DOCX,
    "xl/workbook.xml": FileType.XLSX,
    "ppt/presentation.xml": FileType.PPTX,
    "META-INF/manifest.xml": FileType.OPEN_DOCUMENT,
    "META-INF/container.xml": FileType.OPEN_DOCUMENT,
    "Index/Document.iwa": FileType.IWORK,
}
_BY_START = {
    (b"%PDF-",): FileType.PDF,
    (b"{\\rtf",): FileType.RTF,
    (b"\xd0\xcf\x11\xe0",): FileType.OLD_OFFICE,
    (b"bplist0",): FileType.PROPERTY_LIST,
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): FileType.IMAGE,
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY"): FileType.COMPRESSED,
    (b"SQLite format 3\0",): FileType.DATABASE,
}
_WEB_PAGE = pattern(r"(?i)\s*(?:<(?:!--|\?xml)[^>]*>\s*){0,3}<(?:!doctype html|html|head|meta)\b")
_WEB_ARCHIVE = pattern(r"(?im)^Content-Type: multipart/related")


def of_zip(tree: Tree) -> FileType | None:
    """Return the type of document that a zip is, or None if it is just a zip."""
    return next((found for member, found in _BY_MEMBER.items() if tree.has(member)), None)


def of_file(source: Source, name: str) -> FileType | None:
    """Return the type of a file, or None if nothing shows that it is other than text."""
    start = source.first_bytes(name)
    if start.startswith(ZIP_STARTS):
        from memport.sources.zipped import ZipTree

        with source.open(name) as file:
            return of_zip(ZipTree(file, source.where(name)))
    if found := next((found for one, found in _BY_START.items() if start.startswith(one)), None):
        return found
    if start[8:12] == b"WEBP" and start.startswith(b"RIFF"):
        return FileType.IMAGE
    if start[4:8] == b"ftyp" and start.startswith(b"\0"):
        return FileType.MEDIA
    head = source.decode(start[:2000])
    if head.startswith(("From:", "MIME-Version:")) and _WEB_ARCHIVE.search(head):
        return FileType.MHTML
    is_named_so = name.lower().endswith((".html", ".htm")) and head.lstrip().startswith("<")
    is_page = head.lstrip().startswith("<") and _WEB_PAGE.match(head)
    return FileType.HTML if is_named_so or is_page else None
