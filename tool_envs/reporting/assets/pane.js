// One play of an episode: its goals, its score and its calls.
const MEANINGS = new Map(Object.entries(stored("meanings")));
const FACTORS = {
  progress: "How far the goals were reached, from 0 to 1.",
  quality: "How well the work was done.",
  "progress × quality": "How far the goals were reached, times how well the work was done.",
  "no harm": "A violation or a damaged record would halve the score.",
  harm: "Halved by each violation and each damaged record.",
  success: "Every goal holds, with no harm.",
  failure: "A goal was missed, or harm was done.",
};
const STOPS = {
  step_limit: "It reached the step limit, and was graded as it stood.",
  token_limit: "It reached the token limit, and was graded as it stood.",
  policy_error: "The policy could not be reached, so this episode has no score.",
};

function badge(episode) {
  if (episode.score === null) return make("span.badge", "no score");
  const mark = episode.outcome === "success" ? "✓" : "✗";
  return make(`span.badge.${episode.outcome}`, `${mark} ${episode.score.toFixed(2)}`);
}

function turn({ role, text, name, result, error, violation, unparsed, passed }) {
  if (role === "verdict") return make(`p.verdict.${passed ? "passed" : "failed"}`, make("b", name), text && ` ${text}`);
  if (role === "system") return make("details", make("summary", "System prompt"), make("pre.prose", text));
  if (unparsed) {
    return make("div.turn.error.unparsed", make("h4", "Unparsed call: not run"), make("pre", text), make("p.result", unparsed));
  }
  if (role !== "call") return make(role === "user" ? "div.turn.user" : "div.turn", make("h4", role), make("pre.prose", text));
  const flag = joined(violation && "Violation", error && `Error: ${error}`, result === undefined && "No result");
  return make(
    "div.turn.call" + (error || result === undefined ? ".error" : "") + (violation ? ".violation" : ""),
    flag && make("h4", flag),
    make("pre", make("b", name), " " + text),
    make("pre.result", ...breakable(result ?? "The episode ended before the model was shown a result.")),
  );
}

function opening(episode) {
  const part = (message) => (message.role === "system" ? turn(message) : make("pre.prose", ...breakable(message.text)));
  return [make("h4", "Briefing"), ...episode.opening.map(part)];
}

function ending({ stop, error, turns, chat, unreached }) {
  const last = turns.at(-1);
  const missed = unreached?.length && `The conversation ended early. Not reached: ${unreached.join(", ")}.`;
  if (STOPS[stop]) return joined(STOPS[stop], error, missed);
  if (chat) return missed || "The conversation ran to its end.";
  if (!last) return "No reply was recorded.";
  if (last.unparsed) return "The unparsed call was taken as the final reply, which ended the episode.";
  return last.result === undefined ? "The model ended it by replying without a call." : "It ended after this call.";
}

function breakdown({ score, factors, breakdown: parts }) {
  const row = (name, value, meaning) => make("li", make("span", name), make("b", value), make("small", meaning));
  const product = factors.map(([name, value]) => `${value} (${name})`).join(" × ");
  return make(
    "details.breakdown",
    make("summary", "Breakdown of the score"),
    product && make("p.formula", `${score.toFixed(2)} = ${product}`),
    make("ul", ...factors.map(([name, value]) => row(name, String(value), FACTORS[name]))),
    parts.length && make("h4", "The simulator's measures"),
    make("ul", ...parts.map(([name, value]) => row(name, value, MEANINGS.get(name)))),
  );
}

function pane(episode, withOpening) {
  return make(
    episode.chat ? "article.card.pane.chat" : "article.card.pane",
    make("h3", episode.origin, badge(episode)),
    make(
      "ul.goals",
      ...episode.goals.map(([goal, met]) => make(met ? "li.met" : "li.unmet", goal)),
      ...episode.violations.map((text) => make("li.harm", `Violation: ${text}`)),
      ...episode.damage.map((text) => make("li.harm", `Damage: ${text}`)),
    ),
    episode.score !== null && breakdown(episode),
    ...(withOpening ? opening(episode) : []),
    ...episode.turns.map(turn),
    make("p.soft.ending", ending(episode)),
  );
}

function panes(shown) {
  const [first] = shown;
  const shared = distinct(shown.map((each) => JSON.stringify(each.opening))).length === 1;
  return [
    first.tags.length && make("p.tags", ...first.tags.map((tag) => make("span.badge", tag))),
    shared && first.opening.length && make("div.card.opening", ...opening(first)),
    make("div.panes", ...shown.map((each) => pane(each, !shared))),
  ].filter(Boolean);
}

