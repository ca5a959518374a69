import re
from pathlib import Path

import pytest

from verify import metrics

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["metrics.md", "metric-values.md"])
def test_the_examples_hold(page):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_every_public_name_is_described():
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("metrics.md", "metric-values.md"))
    assert [name for name in metrics.__all__ if f"`{name}" not in text] == []
