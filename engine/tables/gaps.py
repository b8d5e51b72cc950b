"""The ways in which people and programs write that a value is missing."""

GAP_WORDS = frozenset(
    "na n/a n.a. n.a #n/a #na <na> nan nat null (null) \\n ? ?? ??? - -- --- – — . … missing unknown unk "
    "tbd tba tbc (blank) (empty) k.a. n/d n.d. n/k #div/0! #value! #ref! #name? #num! #null! #nv #wert! "
    "unbekannt inconnu desconocido desconhecido sconosciuto onbekend н/д неизвестно 不明 未知".split()
) | {"", "not available", "not known", "not applicable", "not recorded", "no data", "don't know"}
# A gap among numbers or dates, but a fair category.
NO_NUMBER_WORDS = frozenset({"none", "nil", "pending"})


def is_gap(text: str) -> bool:
    return len(text) < 20 and text.casefold() in GAP_WORDS
