"""Copies the lemmas' proofs from a report, by default `reports`, into the package."""

import json
import sys
from pathlib import Path

from verify.search.stock import FILE, stock_text

folder = Path(sys.argv[1] if sys.argv[1:] else "reports") / "lemmas" / "certificates"
certificates = {
    path.name.partition(".")[0]: json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))
}
Path(str(FILE)).write_text(stock_text(certificates), encoding="utf-8")
