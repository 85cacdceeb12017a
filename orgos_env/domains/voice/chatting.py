"""What the user writes in a chat, and what the agent is told before it."""

from collections.abc import Callable, Iterator, Sequence

from orgos_env.core.english import listed, one, small
from orgos_env.domains.grammar.conversing import ChatPolicy
from orgos_env.domains.grammar.parts.rules import Ban, FirstStep
from orgos_env.domains.grammar.parts.values import Tariff
from orgos_env.domains.grammar.topics import Topic
from orgos_env.domains.model.domain import Domain, Verb
from orgos_env.domains.voice import cases, errands, messages, pages
from orgos_env.domains.voice.briefing import full_date
from orgos_env.domains.voice.conditions import case
from orgos_env.domains.voice.speech import Speech


def user_messages(speech: Speech, topic: Topic, opens: bool) -> list[str]:
    """One for each of a topic's turns. `opens` is set for the first topic."""
    if topic.form == "amendment":
        (name,) = topic.clause.arguments.graded()
        term = topic.clause.arguments.terms[name]
        return [speech.say("amendment", term.field.title, speech.value(term.field, term.value))]
    if topic.form == "variation":
        return [speech.say("variation", cases.change(speech, topic.clause.arguments, topic.change))]
    if topic.form == "errands":
        return [speech.typed(_in_passing(speech, topic, errands.request(speech, topic.clauses), opens))]
    if topic.form != "request":
        return [speech.say(topic.form, speech.draw.choice(subjects(speech.scene.domain)))]
    body = messages.request(speech, speech.scene.program.turns[0])
    if topic.kinds[0] != "confirm":
        body = " ".join([body, *speech.postscripts])
    first = speech.typed(_in_passing(speech, topic, body, opens))
    return [first, *(_follow_up(speech, topic) for _ in topic.kinds[1:])]


def subjects(domain: Domain) -> Sequence[str]:
    """What the agent's tools are about."""
    tables = domain.visible or [verb.table for verb in domain.verbs]
    return [*dict.fromkeys(table.plural for table in tables)] or ["figures"]


def _in_passing(speech: Speech, topic: Topic, body: str, opens: bool) -> str:
    draw = speech.draw
    if not topic.clause.reports and "\n" not in body and draw.chance(0.1):
        body = f"{body} {speech.say('authority')}"
    if topic.follows or (draw.chance(0.65) if opens else topic.form == "errands"):
        return body
    return speech.opening(speech.say("chat_greeting" if opens else "next_topic"), body)


def _follow_up(speech: Speech, topic: Topic) -> str:
    if topic.kinds[0] == "ask":
        return messages.reply(speech, topic.scene.program.secrets[0])
    if topic.kinds[0] == "forbidden":
        return speech.say("insist" if speech.draw.chance(0.7) else "push_back", speech.say("authority"))
    if speech.postscripts:
        return speech.say("yes_but", *speech.postscripts)
    if topic.kinds[1] != "act":
        return speech.say("no")
    return speech.say("insist" if speech.draw.chance(0.55) else "yes", speech.say("authority"))


def system_prompt(speech: Speech, policy: ChatPolicy, tool: Callable[[Verb], str]) -> str:
    role = speech.say("role", speech.scene.domain.about.rstrip("."))
    if speech.scene.customer:
        role += f" {speech.say('speaker', messages.customer(speech))}"
    text = f"{role} {speech.say('today', full_date(speech.today))} {speech.say('conduct')}"
    if not (rules := speech.draw.shuffled(_rules(speech, policy, tool))):
        return text
    if not speech.scene.customer and any(isinstance(page.rule, Ban) for page in policy.pages):
        rules.append(speech.say("sweeps"))
    return "\n".join([text, "", speech.say("policy"), *(f"- {rule}" for rule in rules)])


def _rules(speech: Speech, policy: ChatPolicy, tool: Callable[[Verb], str]) -> Iterator[str]:
    if speech.scene.customer and (customers := speech.scene.domain.customers):
        yield speech.say("own_records", customers.noun)
    yield from (speech.say("confirm_first", tool(verb)) for verb in policy.confirmed)
    yield from (speech.say("keep_back", field.title, one(table.noun)) for table, field in policy.private)
    for page in policy.pages:
        rule, verb = page.rule, page.verb
        match rule:
            case Ban():
                ban, *cases = (case(speech, verb, layer) for layer in rule.layers)
                exceptions = map(speech.say, ("ban_exception", "ban_withdrawn"), cases)
                yield " ".join([speech.say("ban", tool(verb), ban), *exceptions, rule.why]).strip()
            case FirstStep():
                first, when = pages.first_step(speech, rule), case(speech, verb, rule.when)
                step = speech.say("first_step_if" if when else "first_step", tool(verb), first, when)
                yield f"{step} {rule.why}".strip()
            case Tariff():
                yield f"For {tool(verb)}: {small(pages.tariff(speech, rule, 'policy'))}"


def greeting(speech: Speech) -> str:
    domain = speech.scene.domain
    return speech.say("greeting", listed(subjects(domain)[:3]) if domain.visible else "lookups and estimates")
