"""What `bench --write` puts into the docs."""

from tests.benchmarks.harness import MISSED, TARGETS, figure, heading, line, with_tables

PAGE = "Before\n\n<!-- study -->\nold\n<!-- end -->\n\n<!-- other -->\nkept\n<!-- end -->\n"


def test_the_docs_get_every_figure_but_no_target():
    lines = [
        TARGETS,
        figure("Fit", "3x", "2x", False),
        figure("Read", "1 s"),
        heading("Set", "A", "B", "C"),
        line("china", 1, 2, 3),
        TARGETS,
        figure("Save", "2 s", "3 s", True),
    ]
    assert MISSED in lines[1]
    assert with_tables(PAGE, "study", lines) == PAGE.replace(
        "old\n",
        "\n| Work | Measured |\n|---|---|\n| Fit | 3x |\n| Read | 1 s |\n"
        "\n| Set | A | B | C |\n|---|---|---|---|\n| china | 1 | 2 | 3 |\n"
        "\n| Work | Measured |\n|---|---|\n| Save | 2 s |\n\n",
    )


def test_a_page_without_the_marker_stays_as_it_is():
    assert with_tables(PAGE, "absent", [TARGETS, figure("Fit", "3x")]) == PAGE
