"""The bounds that `--need` sets on a benchmark's figures, as in `caught>=0.9`."""

import re
import sys


def falls_short(need: str, figures: dict[str, float]) -> bool:
    name, sign, bound = re.split(r"([<>])=", need)
    if name not in figures:
        sys.exit(f"--need {need}: no such figure; try one of {', '.join(figures)}")
    return figures[name] < float(bound) if sign == ">" else figures[name] > float(bound)
