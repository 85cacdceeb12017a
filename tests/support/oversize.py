"""Actions past the limits."""

from pathlib import Path

from tests.support.conformance import ENVS, started

TOO_LARGE, INVALID = "action_too_large", "invalid_arguments"


def oversize_actions(catalog, text):
    """By name: an action made from a long text, and the error that it must get."""
    operation, argument = next(
        (name, argument)
        for name, action_type in catalog.items()
        for argument, field in action_type.model_fields.items()
        if field.annotation is str
    )

    def call(arguments):
        return {"operation": operation, "args": arguments}

    deep, wide, loop = [], ["x"], {}
    for _ in range(100_000):
        deep = [deep]
    for _ in range(12):
        wide = [wide] * 100  # Small in memory, but with 100**12 values to visit.
    loop["self"] = loop
    return {
        "long text": (text, TOO_LARGE),
        "long arguments as text": (call(text), TOO_LARGE),
        "long argument": (call({argument: text}), INVALID),
        "long argument name": (call({text: "x"}), INVALID),
        "long operation": ({"operation": text}, "unknown_operation"),
        "deep text": ('{"operation":' + "[" * 60_000, TOO_LARGE),
        "deep text, closed": ('{"a":' * 17 + "1" + "}" * 17, TOO_LARGE),
        "deep data": (call({argument: deep}), TOO_LARGE),
        "wide data": (call({argument: wide}), TOO_LARGE),
        "circular data": (call(loop), TOO_LARGE),
        "long number": (call({argument: 1 << 10**6}), INVALID),
        "long number as text": ('{"operation":' + "9" * 60_000 + "}", INVALID),
        "only braces": ("{" * 65_536, "invalid_json"),
        "only quotes": ('{"' + '\\"' * 32_000, "invalid_json"),
        "many objects": ('{"a":1}' * 9_000, "invalid_json"),
        "many broken objects": ('{""}' * 16_000, "invalid_json"),
    }


def wrong_answers_under_a_cap():
    """Send each action with too little memory left to copy its text, and little processor time."""
    import resource

    text = "x" * 2**27
    trials = [
        (started(env_class), name, action, code)
        for env_class in ENVS
        for name, (action, code) in oversize_actions(env_class.simulator.catalog, text).items()
    ]
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + len(text) // 4,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    answers = [(name, code, env.step(action)[0].result.get("error")) for env, name, action, code in trials]
    return {"tried": len(answers), "wrong": [answer for answer in answers if answer[1] != answer[2]]}
