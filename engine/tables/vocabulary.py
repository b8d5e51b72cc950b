"""What column names and cells commonly say, in English and a few other languages."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GAP_WORDS = word_set(
    "na n/a n.a. n.a #n/a #na <na> nan nat null (null) \\n ? ?? ??? - -- --- – — . … missing unknown unk "
    "tbd tba tbc (blank) (empty) k.a. n/d n.d. n/k #div/0! #value! #ref! #name? #num! #null!"
) | {"", "not available", "not known", "not applicable", "not recorded", "no data", "don't know"}
# A gap among numbers or dates, but a fair category.
NO_NUMBER_WORDS = word_set("none nil pending")

EFFORT_WORDS = word_set(
    "effort efforts aufwand esfuerzo esforco sforzo inspanning 工作量 工数 工时 трудозатраты mm pm manmonths "
    "manhours mandays personhours personmonths persondays workhours timespent worklog completedwork charge"
)
TIME_WORDS = word_set("hours hour hrs hr h stunden heures horas ore uren minutes mins days months weeks time")
COST_WORDS = word_set("cost costs kosten cout coste costo custo price spend expense expenses amount fee")
IDENTIFIER_WORDS = word_set("id ids no nr num number key ref reference recordnumber index uuid guid # ticket")
DATE_WORDS = word_set(
    "date datum fecha start started end ended finish finished begin created completed closed resolved due "
    "delivered delivery deadline updated released opened kickoff"
)

# Hours in each unit of working time.
HOURS_IN = {"minutes": 1 / 60, "hours": 1.0, "days": 8.0, "weeks": 40.0, "months": 160.0, "years": 1920.0}
_UNIT_SPELLINGS = {
    "minutes": "min mins minute minutes",
    "hours": "h hr hrs hour hours ph std stunden heures horas manhours personhours staffhours",
    "days": "d day days pd md tage jours mandays persondays staffdays",
    "weeks": "w wk wks week weeks",
    "months": "mo mos month months mm pm manmonths personmonths staffmonths",
    "years": "y yr yrs year years",
    "USD": "$ usd us$ dollars",
    "EUR": "€ eur euro euros",
    "GBP": "£ gbp",
    "¥": "¥ jpy cny rmb",
    "INR": "₹ inr",
    "%": "% pct percent",
    "FP": "fp fps",
    "points": "pt pts points sp",
    "KLOC": "kloc ksloc",
    "LOC": "loc sloc",
    "people": "people persons person fte ftes devs",
} | {code.upper(): code for code in word_set("chf cad aud nzd sek nok dkk pln brl zar mb gb")}
UNITS = {spelling: unit for unit, spellings in _UNIT_SPELLINGS.items() for spelling in spellings.split()}
CURRENCIES = word_set("USD EUR GBP ¥ INR CHF CAD AUD NZD SEK NOK DKK PLN BRL ZAR")


def is_gap(text: str) -> bool:
    return text.casefold() in GAP_WORDS


def known_unit(text: str) -> str | None:
    return UNITS.get(re.sub(r"[\s\-_.()\[\]]", "", text.casefold()))


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """The words of a column name, however it joins them: "HoursActual", "act_effort", "Effort (h)"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return tuple(re.findall(r"[^\W\d_]+|\d+|[#%$€£¥₹]", spaced.casefold()))


def mentions(name: str, vocabulary: frozenset[str]) -> bool:
    """Whether a word of the name is in the vocabulary, alone or run together with its neighbour."""
    parts = words(name)
    return not vocabulary.isdisjoint([*parts, *map("".join, pairwise(parts))])


def names_identifier(name: str) -> bool:
    parts = words(name)
    return bool(parts) and (parts[-1] in IDENTIFIER_WORDS or parts[0] == "id")


def unit_in_name(name: str) -> str:
    # The French "j/h" is person-days, not anything an hour.
    units = [UNITS[word] for word in words(re.sub(r"\bj[/.-]?h\b", "days", name)) if word in UNITS]
    return units[-1] if units else ""
