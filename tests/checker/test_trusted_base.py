"""What has to be trusted for a claim about real numbers."""

import json
import subprocess
import sys
from pathlib import Path

import verify
from verify import lemmas

MOST_LINES = 5_000
LOADED = """import json, sys, verify
for certificate in json.load(sys.stdin): verify.check(certificate)
print(json.dumps({name: module.__file__ for name, module in sys.modules.items() if name.startswith("verify")}))"""


def test_it_is_short_and_holds_no_calibration_code():
    claims = [
        ("exp(x) > 1 + x - y**2/9 - 1/9", {}, ["exp(x) >= 1 + x", lemmas.log_bounds.at(x="y**2")]),
        ("max(x, y) >= (x + y)/2", {}, ["max(x, y) >= x"]),
        ("limit(sin(x)/x, x, 0) == diff(y, y)", {}, []),
        ("factorial(n) >= n", {"n": "integers [1, oo)"}, []),
        ("log(x) <= 0", {}, []),
    ]
    certificates = [verify.prove(claim, vars, timeout=120, steps=steps).certificate for claim, vars, steps in claims]
    done = subprocess.run(
        [sys.executable, "-c", LOADED], input=json.dumps(certificates), text=True, capture_output=True, check=True
    )
    files = json.loads(done.stdout)
    assert {"verify.checker.rules.boxes", "verify.checker.rules.lemmas", "verify.checker.limits"} <= files.keys()
    assert [
        name for name in files if {"metrics", "finite", "samples", "vectors", "collections"} & set(name.split("."))
    ] == []
    lines = sum(len(Path(file).read_text(encoding="utf-8").splitlines()) for file in files.values())
    assert lines <= MOST_LINES
