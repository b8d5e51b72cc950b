"""The window's words for the engine's kinds and roles."""

from engine.cases.schema import Role
from engine.tables.options import Kind

KINDS = {
    Kind.NUMBER: "Number",
    Kind.ORDERED: "Ordered",
    Kind.CATEGORY: "Category",
    Kind.SEVERAL: "Several categories",
    Kind.DATE: "Date",
    Kind.TEXT: "Text",
}
ROLES = {
    Role.FEATURE: "Feature",
    Role.EFFORT: "Effort",
    Role.NAME: "Name",
    Role.DATE: "Date",
    Role.GROUP: "Group",
    Role.AFTERWARDS: "Known only afterwards",
    Role.IGNORED: "Ignored",
}
SHORT_ROLES = ROLES | {Role.AFTERWARDS: "Afterwards"}
UNITS = ("hours", "days", "weeks", "months", "minutes", "USD", "EUR", "GBP")
