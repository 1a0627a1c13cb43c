"""XML as text, so that a document of any depth needs no recursion. Users' text stays text."""

import re
from xml.sax.saxutils import escape, quoteattr

from pyweka_lpdisc.errors import InputError

_IS_PLAIN = re.compile("[^][<>&\U00010000-\U0010ffff]*")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def start_tag(tag: str, **attributes: str) -> str:
    spelled = (f" {key}={quoteattr(_checked(value))}" for key, value in attributes.items())
    return f"<{tag}{''.join(spelled)}>"


def element(tag: str, *children: str, **attributes: str) -> str:
    """Return an XML element. Its children are XML already."""
    start = start_tag(tag, **attributes)
    if children:
        return f"{start}{''.join(children)}</{tag}>"
    return f"{start[:-1]}/>"


def content(text: str) -> str:
    """Return the text for use inside an element.

    It is CDATA where it can be, since PMML4S drops all up to the last entity, bracket or emoji.
    """
    if _IS_PLAIN.fullmatch(_checked(text)) or "\r" in text or "]]>" in text:
        # A parser would turn a bare carriage return into a line feed.
        return escape(text, {"\r": "&#13;"})
    return f"<![CDATA[{text}]]>"


def _checked(text: str) -> str:
    if _NOT_IN_XML.search(text):
        raise InputError(f"XML cannot hold the control character in {text!r}; rename it")
    return text
