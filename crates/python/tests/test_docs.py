"""Every Python example in the manual runs."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
BLOCK = re.compile(r"^ *```(\w+)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda page: page.name
)
def test_examples_run(page, sweep, python):
    """A page's examples are one program. It may use the folders of a `sh` block just before."""
    blocks = BLOCK.findall(page.read_text())
    for (language, text), (following, _) in zip(blocks, blocks[1:], strict=False):
        if (language, following) == ("sh", "python"):
            for line in re.findall(
                r"^sweep (.*--(?:out|ioh) .*)", text.replace("\\\n", " "), re.MULTILINE
            ):
                sweep(*shlex.split(line, comments=True))
    python("\n".join(text for language, text in blocks if language == "python"))
