"""From a LoRA adapter to a model that stands alone."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tool_envs.errors import UsageError, require
from tool_envs.models.loading import adapter_base, load_model
from tool_envs.records import layout


def merge_adapter(adapter: Path, out: Path) -> None:
    """The sums are made in fp32 on the CPU, and stored so. A small adapter would be lost in bf16's rounding."""
    if (adapter / layout.MODEL).is_dir():
        adapter = adapter / layout.MODEL
    if not adapter_base(adapter):
        is_whole = (adapter / "config.json").is_file()
        raise UsageError(f"{adapter} {'is a whole model already' if is_whole else 'holds no LoRA adapter'}.")
    if out.is_symlink() or (out.exists() and not (out.is_dir() and not any(out.iterdir()))):
        raise UsageError(f"{out} exists already, and is left as it is. Choose another name.")
    fp32 = require("torch", "train").float32
    model, tokenizer = load_model(adapter, dtype=fp32, device_map={"": "cpu"}, attn_implementation=None)
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out.parent) as scratch:
        draft = Path(scratch, "model")
        model.merge_and_unload().save_pretrained(draft)
        tokenizer.save_pretrained(draft)
        draft.rename(out)
