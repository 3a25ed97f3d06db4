"""The sessions in the manual and the docstrings, and the example."""

import doctest
import pathlib
import re
import runpy

import pytest

import gfjit

ROOT = pathlib.Path(__file__).parents[2]
PAGES = [
    page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if "```pycon" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_prints_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(), re.DOTALL))
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert attempted > 0
    assert failed == 0


def test_the_package_has_a_true_docstring():
    assert tuple(doctest.testmod(gfjit)) == (0, 3)


def test_the_example_repairs_its_shards(capsys):
    runpy.run_path(str(ROOT / "examples" / "erasure.py"), run_name="__main__")
    assert "Repaired 1,000,000 bytes" in capsys.readouterr().out
