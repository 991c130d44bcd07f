"""An entry's metadata and parameters, as text for people."""

from fairquality.register.entries import NOT_STATED, Described, Synthesis


def facts(entry: Described) -> dict[str, str]:
    meta = entry.meta
    low, high = meta.range
    parameters = [
        f"{name} (required)" if field.is_required() else f"{name} = {entry.defaults.get(name, field.default)}"
        for name, field in entry.parameters.model_fields.items()
        if name not in entry.defaults or not field.is_required()
    ]
    parameters += [f"synthesis = {entry.defaults['synthesis']}"] if "synthesis" in entry.defaults else []
    found = {
        "Name": ", ".join([meta.name, *meta.aliases]),
        "ID": meta.id,
        "Title": meta.title,
        "Description": meta.description,
        "Kind": f"{meta.kind} of {meta.needs}" if meta.needs else meta.kind,
        "Function": meta.function,
        "Range": NOT_STATED if low is None else f"{low:g} or more" if high is None else f"{low:g} to {high:g}",
        "Better": meta.better or NOT_STATED,
        "Parameters": ", ".join(parameters),
        "Misleads": meta.misleads,
    }
    if isinstance(entry, Synthesis):
        found["Interval"] = "yes" if entry.interval else "no"
    else:
        found["Characteristic"] = meta.characteristic
        found["Standard"] = meta.standard and f"{meta.standard} ({meta.basis}; source: {meta.source})"
        found["Change"] = meta.change
        found |= {"Target entities": meta.target_entities, "Stages": meta.stages, "Method": meta.method}
    found |= {"References": "; ".join(meta.references), "Version": meta.version, "Plugin": meta.plugin}
    return {title: text for title, text in found.items() if text}
