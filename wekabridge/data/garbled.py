"""Weka on Windows reads UTF-8 files as Windows-1252, so its models know "décès" as "dÃ©cÃ¨s"."""


def ungarbled(text: str) -> str:
    """As the file spells it. Hardly any text that people write is valid UTF-8 when read so."""
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text


def spellings(text: str) -> tuple[str, ...]:
    """The text, and then the forms under which a model from Weka may know it.

    Five bytes mean nothing in Windows-1252, so some texts, such as "Álava", stay garbled.
    """
    if text.isascii():
        return (text,)
    return text, text.encode(errors="replace").decode("cp1252", "replace"), ungarbled(text)
