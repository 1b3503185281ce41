"""Run the benchmarks one after another, each in a fresh process: python -m benchmarks [PART...]"""

import subprocess
import sys

PARTS = ("ratios", "commands", "load", "course", "fit", "analysis", "firth", "reading")

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
for part in sys.argv[1:] or PARTS:
    print(f"\n## {part}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)
