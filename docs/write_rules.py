"""Write docs/rules.md from data/rules.csv, which the lessons and handouts also quote."""

from pathlib import Path

from rulescore.core.model import figures

HEAD = """<!-- Written by docs/write_rules.py from data/rules.csv. -->
# The rules

Each rule has up to two parts. **Game text** is what the game says, in our words. **Our ruling** is how Rulescore fills
a gap in it. The same marks appear wherever a result is explained. The [figures](../data/figures/README.md) have their
own page.
"""
SECTIONS = {
    "P": "Phases",
    "R": "Rounds",
    "B": "Waits, events, weapons and odds",
    "S": "Posture, ground and hits",
    "M": "Scenes",
    "C": "Characters",
    "T": "At the table",
    "N": "Reactions and interruptions",
}


def rules_page() -> str:
    parts = [HEAD]
    for letter, title in SECTIONS.items():
        parts.append(f"## {title}\n")
        for rule in figures.rulebook().values():
            if rule.id.startswith(letter):
                parts.append(f"### {rule.id}. {rule.title}\n")
                if rule.text:
                    parts.append(f"**Game text.** {rule.text}\n")
                if rule.ruling:
                    parts.append(f"**Our ruling.** {rule.ruling}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_name("rules.md").write_text(rules_page(), encoding="utf-8")
