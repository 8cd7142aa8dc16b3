"""Recall against budget as a small SVG, on its own white ground so that it reads in a dark theme too."""

import math
from html import escape

WIDTH, HEIGHT = 740, 340
LEFT, RIGHT, TOP, BOTTOM = 56, 470, 48, 284
LABEL_HEIGHT = 17
# The colours are Okabe and Ito's, which colour-blind readers can tell apart.
# Dashed lines come last, to be drawn over the solid ones that they nearly follow.
ROWS = {
    "plain": ("Plain LightRAG, whole chunks", "#666666", "none"),
    "foreign": ("Server alone, no mirror", "#d55e00", "none"),
    "own": ("Saved through the gateway", "#0072b2", "none"),
    "mirrored": ("Mirrored from the server", "#009e73", "7 4"),
    "journal": ("Journal alone, no server", "#cc79a7", "2 3"),
}


def recall_against_budget(title: str, results: list[dict]) -> str:
    """`results` are recall.py's, with at least two budgets. Each doubling of the budget is an equal step."""
    budgets = sorted({result["budget"] for result in results})
    recall = {(result["row"], result["budget"]): result["recall"] for result in results}

    def x(budget: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * math.log(budget / budgets[0], budgets[-1] / budgets[0]), 1)

    def y(share: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' role="img" font-family="Helvetica, Arial, DejaVu Sans, sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="6" fill="#fff"/>',
        f'<text x="{LEFT}" y="28" font-size="15" font-weight="bold" fill="#222">{escape(title)}</text>',
        text((LEFT + RIGHT) / 2, BOTTOM + 42, "Budget of the reply, in characters", "middle"),
    ]
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M{LEFT} {y(share)}H{RIGHT}" stroke="#e2e2e2"/>')
        parts.append(text(LEFT - 8, y(share) + 4, f"{share:.0%}", "end"))
    parts += [text(x(budget), BOTTOM + 20, f"{budget:,}", "middle") for budget in budgets]
    for row, (_, colour, dashes) in ROWS.items():
        points = [(x(budget), y(recall[row, budget])) for budget in budgets]
        line = " ".join(f"{across},{down}" for across, down in points)
        parts.append(
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>'
        )
        parts += [f'<circle cx="{across}" cy="{down}" r="3" fill="{colour}"/>' for across, down in points]
    label_y = -math.inf
    for last, row in sorted(((recall[row, budgets[-1]], row) for row in ROWS), reverse=True):
        label, colour, _ = ROWS[row]
        # A label stands at the end of its line, or below the one before if that is in the way.
        label_y = max(y(last), label_y + LABEL_HEIGHT)
        parts.append(text(RIGHT + 12, label_y + 4, f"{last:.0%} {label}", "start", colour))
    return "\n".join([*parts, "</svg>", ""])


def text(x: float, y: float, words: str, anchor: str, colour: str = "#444") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{colour}">{words}</text>'
