"""Writes the parts of the docs that come from the code. `make docs` runs it."""

import subprocess
import sys
from pathlib import Path

import fairquality as fq
from fairquality.register.reference import facts

HERE = Path(__file__).parent
SHOWN = ("Kind", "Standard", "Function", "Change", "Better", "Parameters", "Interval", "Misleads", "References")


def reference() -> str:
    register = fq.Register()
    sections: dict[str, list[str]] = {}
    for entry in (*register.measures, *register.syntheses):
        about, meta = facts(entry), entry.meta
        lines = [f"### `{meta.name}`" + (f" ({meta.id})" if meta.id != meta.name else ""), "", meta.description, ""]
        lines += [f"- Also called: {', '.join(meta.aliases)}"] if meta.aliases else []
        lines += [f"- {title}: {about[title]}" for title in SHOWN if about.get(title, "not stated") != "not stated"]
        sections.setdefault("syntheses" if meta.kind == "synthesis" else meta.characteristic, []).append(
            "\n".join(lines)
        )
    head = (
        "# Measures\n\nGenerated from the register by `make docs`. `fairquality measures NAME` shows an entry in full."
    )
    return (
        "\n\n".join([head, *(f"## {name.capitalize()}\n\n" + "\n\n".join(texts) for name, texts in sections.items())])
        + "\n"
    )


if __name__ == "__main__":
    (HERE / "measures.md").write_text(reference(), encoding="utf-8")
    for kind in ("catalog", "audit"):
        schema = subprocess.check_output([sys.executable, "-m", "fairquality", "schema", kind])
        (HERE / "schemas" / f"{kind}.json").write_bytes(schema)
