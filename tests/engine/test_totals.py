"""Rows that sum up others, and projects that only seem to."""

import pytest

from tests.data import drafted

HEAD = "Project,Size,Language,Team,Effort"
RETAIL = ["Till,187,Java,3,1510", "Stock,632,Cobol,7,5873", "Loyalty,917,Java,4,7346"]
BANK = ["Loans,114,Python,2,902", "Cards,311,Java,9,3127", "Ledger,170,Cobol,5,1288"]
OF_RETAIL, OF_BANK, OF_ALL = ",1736,,14,14729", ",595,,16,5317", ",2331,,30,20046"


def efforts(*lines):
    return drafted("\n".join([HEAD, *lines])).preview.effort.tolist()


@pytest.mark.parametrize(
    "labels", [("Retail", "Bank", "Company"), ("", "", ""), ("2023 Total", "2024 Total", "Grand Total")]
)
@pytest.mark.parametrize("order", ["R r B b a", "r R b B a", "a r R b B", "a R r B b", "r R b B"])
def test_subtotals_above_or_below_their_groups(labels, order):
    sums = {
        key: [label + row]
        for key, label, row in zip("rba", labels, (OF_RETAIL, OF_BANK, OF_ALL), strict=True)
    }
    lines = [line for key in order.split() for line in ({"R": RETAIL, "B": BANK} | sums)[key]]
    assert efforts(*lines) == efforts(*RETAIL, *BANK)


@pytest.mark.parametrize(
    "lines",
    [
        [*RETAIL, *BANK, "Σ,,,,20046"],
        [*RETAIL, *BANK, "Razem,,,,20046"],
        [*RETAIL, *BANK, "-,-,-,-,20046"],
        [*RETAIL, *BANK, OF_ALL, ",388.5,,5,3341"],
        ["Portfolio" + OF_ALL, *RETAIL, *BANK],
        [*RETAIL, *BANK, "Total" + OF_ALL, "Average,389,,5,3341", "Max,917,,9,7346", "Min,114,,2,902"],
        [RETAIL[0], "A Total,187,,3,1510", *RETAIL[1:], *BANK, "B Total,2144,,27,18536", "Total" + OF_ALL],
    ],
)
def test_totals_of_other_shapes(lines):
    assert efforts(*lines) == efforts(*RETAIL, *BANK)


@pytest.mark.parametrize(
    "text",
    [
        "Size,Language\n100,Java\n200,Java\n300,\n",
        "Type,Points,Hours\nBug,3,16\nStory,5,20\n,8,1\n",
        "Project,Size,Team\nA,100,2\nB,200,3\nMax,200,3\n",
        "Project,Size\nSmall,100\nLarge,300\nAverage,200\n",
        "Project,Size,Language\nCore,100,Java\nExtras,200,Java\nAll,300,Java\n",
    ],
)
def test_a_few_plans_add_up_by_chance(text):
    assert len(drafted(text).preview) == 3


def test_a_round_total_of_many_rows_needs_no_label():
    assert len(drafted("Type,Size,Effort\n" + "Web,3,4\nApp,2,4\n" * 5 + ",,40\n").preview) == 10


@pytest.mark.parametrize(
    "foot",
    [
        ["Contingency 10%,,,,2005"],
        ["Contingency (10 %),,,,2000"],
        ["Risikozuschlag,,,,1500"],
        ["Rainy days 10%,233,,3,2005"],
        ["Management reserve,15%,,,3007"],
        ["Subtotal" + OF_ALL, "Contingency 10%,,,,2005", "PM overhead 5%,,,,1103", "Total,,,,23154"],
        ["Contingency 10%,,,,2005", "Total incl. contingency,,,,22051"],
    ],
)
def test_what_is_added_on_top_is_no_project(foot):
    assert efforts(*RETAIL, *BANK, *foot) == efforts(*RETAIL, *BANK)


@pytest.mark.parametrize(
    "line", ["Buffer,120,Java,3,700", "VAT 20% change,90,Java,2,700", "Tax portal,,,,700"]
)
def test_a_project_that_only_sounds_like_an_allowance(line):
    assert efforts(*RETAIL, *BANK, line)[-1] == 700
