"""From a file's options to the engine's."""

from collections.abc import Mapping

from orgos_env.domains.files.fields import Builder, at
from orgos_env.domains.model.field import Field
from orgos_env.domains.model.option import Option
from orgos_env.domains.model.words import Flag
from orgos_env.domains.spec import OptionSpec


def build_options(place: str, specs: Mapping[str, OptionSpec], builder: Builder, *taken: str) -> list[Option]:
    """With names in the API that clash with none that is `taken`."""
    fields = builder.group(f"{place}.options", specs, "option", *taken)
    return [_option(f"{place}.options.{name}", field, specs[name]) for name, field in fields.items()]


def _option(place: str, field: Field, spec: OptionSpec) -> Option:
    with at(f"{place}.default"):
        default = field.written(spec.default) if spec.default is not None else None
    plain = f"with the {field.title} set to {{}}"
    if isinstance(field, Flag):
        default = bool(default)
        plain = f"with the {field.title} {'off' if default else 'on'}"
    sentences = [each for each in spec.asks if each.endswith((".", "?", "!"))]
    phrases = [each for each in spec.asks if each not in sentences]
    return Option(field, default, spec.does, phrases or [plain], sentences)
