"""The XML parts of a .docx or .odt, both of which are ZIPs."""

import zipfile
from typing import Any

from lxml import etree

from aes.files.limits import LARGEST_MARKUP, check_size


def read_part(package: zipfile.ZipFile, name: str) -> Any:
    """The part's root, or an empty element if there is no such part.

    Tags and attributes lose their namespaces, which differ between versions of a format.
    """
    if name not in package.namelist():
        return etree.Element("missing")
    size = package.getinfo(name).file_size
    check_size(size, LARGEST_MARKUP)
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with package.open(name) as stream:
        root = etree.fromstring(stream.read(size), parser)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
        for attribute, value in element.items():
            element.set(attribute.rpartition("}")[2], value)
    return root
