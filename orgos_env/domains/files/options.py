"""From a file's options to the engine's."""

from collections.abc import Mapping, Sequence

from orgos_env.domains.files.fields import Builder, at
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Option, Wordings
from orgos_env.domains.model.words import Flag
from orgos_env.domains.spec import OptionSpec


def build_options(place: str, specs: Mapping[str, OptionSpec], builder: Builder, *taken: str) -> list[Option]:
    """With names in the API that clash with none that is `taken`."""
    fields = builder.group(f"{place}.options", specs, "option", *taken)
    return [_option(f"{place}.options.{name}", field, specs[name]) for name, field in fields.items()]


def _option(place: str, field: Field, spec: OptionSpec) -> Option:
    with at(f"{place}.default"):
        default = field.written(spec.default) if spec.default is not None else None
    if not isinstance(field, Flag):
        return Option(field, default, spec.does, _wordings(spec.asks, f"with the {field.title} set to {{}}"))
    plain = {True: f"with the {field.title} on", False: f"with the {field.title} off"}
    affirms = _wordings(spec.affirms, plain[bool(default)]) if spec.affirms else None
    return Option(field, bool(default), spec.does, _wordings(spec.asks, plain[not default]), affirms)


def _wordings(texts: Sequence[str], plain: str) -> Wordings:
    sentences = [each for each in texts if each.endswith((".", "?", "!"))]
    return Wordings([each for each in texts if each not in sentences] or [plain], sentences)
