"""Run the real Makefile on a copy of the project that has one tiny chapter."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CHAPTER = "book/01-tiny.md"
DECK = "book/slides/01-tiny.md"
COPIED = [
    "Makefile",
    "_config.yml",
    "conftest.py",
    "pyproject.toml",
    "companion",
    "data",
]
COPIED += ["book/__init__.py", "book/_ext", "book/_static", "book/references.bib"]
COPIED += ["tests/book/test_pages.py", "tests/book/test_site.py"]


class Project:
    def __init__(self, root):
        self.root = root

    def run(self, *command):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTEST_", "MAKE"))
        }
        settings = {"PYTHONPATH": str(self.root), "PYTEST_ADDOPTS": "book tests"}
        return subprocess.run(
            command,
            cwd=self.root,
            env=inherited | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def make(self, target):
        # The environment is the one that we are running in, and lint has run already.
        settings = ["RUN=", "READY=", "TEACHING=", "JOBS=0"]
        return self.run("make", "-o", "lint", "-o", "browser", target, *settings)

    def nbval(self):
        return self.run(sys.executable, "-m", "pytest", "--deselect", "tests")

    def change(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), encoding="utf-8")

    def rebuild(self):
        """Return the page, and whether building it ran any code."""
        build = self.make("book")
        assert build.returncode == 0, build.stdout
        page = self.root / "_build/html/book/01-tiny.html"
        return page.read_text(encoding="utf-8"), "Executed book/" in build.stdout


@pytest.fixture
def project(tmp_path):
    for name in COPIED:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy2)(
            ROOT / name, tmp_path / name
        )
    for name in ("book", "data"):  # as setuptools maps them
        (tmp_path / "companion" / name).symlink_to(tmp_path / name)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    shutil.copytree(ROOT / "tests/book/tiny", tmp_path / "book", dirs_exist_ok=True)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/01-tiny\n")
    return Project(tmp_path)


def test_the_untouched_book_passes_and_nbval_finds_its_chapter(project):
    result = project.make("test")
    assert result.returncode == 0, result.stdout
    assert "01-tiny" in project.nbval().stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "reason", "fails_when_run"),
    [
        (CHAPTER, "is 0.74", "is 0.75", "0.75 is neither claimed", False),
        (CHAPTER, "0.74", "0.75", "The text says 0.75", True),
        ("data/hair_eye_color.csv", "Blue,94", "Blue,49", "The text says 0.74", True),
        (CHAPTER, "0.3 / 0.5", "0.3", "The worked solution is wrong", True),
        (CHAPTER, "    alt:", "    name:", "needs alt text", False),
        (DECK, "is 0.74", "is 0.75", "0.75 is not in the prose", False),
    ],
    ids=["prose", "prose and claim", "data", "solution", "alt text", "slide"],
)
def test_a_fault_fails_make_test(project, name, old, new, reason, fails_when_run):
    project.change(name, old, new)
    results = [project.make("test")]
    if fails_when_run:
        results.append(project.nbval())
    for result in results:
        assert result.returncode != 0
        assert reason in result.stdout


def test_a_fault_still_fails_on_the_next_build(project):
    project.change(CHAPTER, "is 0.74", "is 0.75")
    assert [project.make("book").returncode != 0 for _ in range(2)] == [True, True]


def test_only_a_change_behind_the_outputs_runs_the_code_again(project):
    page, executed = project.rebuild()
    assert executed and "0.7402 from companion.datasets" in page

    project.change(CHAPTER, "Divide by what is left", "Normalise the rest")
    project.change(CHAPTER, "by far the tallest", "much the highest")
    page, executed = project.rebuild()
    assert not executed
    deck = (project.root / "_build/html/slides/01-tiny.html").read_text("utf-8")
    assert "much the highest" in deck
    assert all(text in page for text in ("Normalise the rest", "the highest", "0.7402"))

    project.change("data/hair_eye_color.csv", "Blue,94", "Blue,95")
    page, executed = project.rebuild()
    assert executed and f"{95 / 128:.4f}" in page

    with (project.root / "companion/datasets.py").open("a") as module:
        module.write('load.__module__ = "elsewhere"\n')
    page, executed = project.rebuild()
    assert executed and "from elsewhere" in page
