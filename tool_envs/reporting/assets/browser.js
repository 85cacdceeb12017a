// The episode browser. What an episode holds only ever enters the page as a text node.
(() => {
  "use strict";
  const byId = (id) => document.getElementById(id);
  if (!byId("data")) return;

  const PAGE = 100;
  const FILTERS = { run: "Run", task: "Task", difficulty: "Difficulty", stage: "Stage", outcome: "Outcome" };
  const STOPS = {
    step_limit: "Stopped at the step limit.",
    token_limit: "Stopped at the token limit.",
    policy_error: "The policy could not be reached, so this episode has no score.",
  };
  const episodes = JSON.parse(byId("data").textContent);
  const distinct = (values) => [...new Set(values)];
  const severalRuns = distinct(episodes.map((episode) => episode.run)).length > 1;
  const chosen = {};
  let matches = [];

  // Escapes would be invisible, and direction marks would reorder the text around them.
  const spellOut = (text) =>
    text.replace(
      /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu,
      (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0"),
    );

  function make(spec, ...children) {
    const [tag, ...classes] = spec.split(".");
    const element = document.createElement(tag);
    if (classes.length) element.className = classes.join(" ");
    element.append(...children.filter(Boolean).map((child) => (child instanceof Node ? child : spellOut(child))));
    return element;
  }

  function dropdown(label, name, options, selected, onChange) {
    const select = make("select", ...options.map((text) => make("option", text)));
    select.name = name;
    select.selectedIndex = selected;
    select.onchange = () => onChange(select.selectedIndex);
    return make("label", make("span", label), select);
  }

  // Compact JSON has no spaces, so its lines would break in the middle of words.
  const breakable = (text) => text.split(/(?<=,)(?=\S)/).flatMap((part) => [part, make("wbr")]);

  const joined = (...parts) => parts.filter(Boolean).join(" · ");

  const origin = (episode) =>
    joined(
      severalRuns && episode.run !== episode.stage && episode.run,
      episode.stage,
      episode.iteration !== null && `step ${episode.iteration}`,
      episode.trial && `trial ${episode.trial}`,
    );

  function badge(episode) {
    if (episode.score === null) return make("span.badge", "no score");
    const mark = episode.outcome === "success" ? "✓" : "✗";
    return make(`span.badge.${episode.outcome}`, `${mark} ${episode.score.toFixed(2)}`);
  }

  function turn({ role, text, name, result, error, violation }) {
    if (role === "system") return make("details", make("summary", "System prompt"), make("pre.prose", text));
    if (role !== "call") return make("div.turn", make("h4", role), make("pre.prose", text));
    const flag = joined(violation && "Violation", error && `Error: ${error}`);
    return make(
      "div.turn.call" + (error ? ".error" : "") + (violation ? ".violation" : ""),
      flag && make("h4", flag),
      make("pre", make("b", name), " " + text),
      make("pre.result", ...breakable(result ?? "(no result)")),
    );
  }

  function opening(episode) {
    const part = (message) =>
      message.role === "system" ? turn(message) : make("pre.prose", ...breakable(message.text));
    return [make("h4", "Briefing"), ...episode.opening.map(part)];
  }

  function pane(episode, withOpening) {
    const parts = episode.breakdown.flatMap(([name, value]) => [make("dt", name), make("dd", value)]);
    return make(
      "article.card.pane",
      make("h3", origin(episode), badge(episode)),
      STOPS[episode.stop] && make("p.soft", joined(STOPS[episode.stop], episode.error)),
      make(
        "ul.goals",
        ...episode.goals.map(([goal, met]) => make(met ? "li.met" : "li.unmet", goal)),
        ...episode.violations.map((text) => make("li.harm", `Violation: ${text}`)),
        ...episode.damage.map((text) => make("li.harm", `Damage: ${text}`)),
      ),
      parts.length && make("details", make("summary", "Breakdown of the score"), make("dl", ...parts)),
      ...(withOpening ? opening(episode) : []),
      ...episode.turns.map(turn),
      !episode.turns.length && make("p.soft", "No reply was recorded."),
    );
  }

  // An episode's entries come in order of run and stage. The stage just before shows what training changed.
  function counterpart(episode, all) {
    // Training rollouts have no other stage. What GRPO compared them with is the rest of their group.
    if (episode.iteration !== null) return all.find((other) => other !== episode);
    const apart = (other) =>
      other.trial === episode.trial && (other.run !== episode.run || other.stage !== episode.stage);
    const before = all.slice(0, all.indexOf(episode)).filter(apart);
    const sameRun = (other) => other.run === episode.run && apart(other);
    return before.findLast(sameRun) ?? all.find(sameRun) ?? before.at(-1) ?? all.find(apart);
  }

  function read(episode) {
    const all = episodes.filter((other) => other.key === episode.key);
    const others = all.filter((other) => other !== episode);
    const view = make("div");
    const show = (other) => {
      const shown = all.filter((each) => each === episode || each === other);
      const shared = distinct(shown.map((each) => JSON.stringify(each.opening))).length === 1;
      view.replaceChildren(
        shared && episode.opening.length ? make("div.card.opening", ...opening(episode)) : "",
        make("div.panes", ...shown.map((each) => pane(each, !shared))),
      );
    };
    const first = counterpart(episode, all);
    const options = ["Nothing", ...others.map(origin)];
    const title = joined(episode.task, episode.difficulty, episode.split, `seed ${episode.seed}`);
    const compare =
      others.length &&
      dropdown("Beside", "beside", options, others.indexOf(first) + 1, (index) => show(others[index - 1]));
    show(first);
    byId("reader").replaceChildren(make("div.toolbar", make("h3", title), compare), view);
  }

  function select(button, episode) {
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.setAttribute("aria-current", "true");
    read(episode);
  }

  function row(episode) {
    const details = joined(origin(episode), episode.difficulty, `seed ${episode.seed}`);
    const button = make("button", make("span", episode.task), badge(episode), make("small", details));
    button.onclick = () => {
      select(button, episode);
      const { top } = byId("reader").getBoundingClientRect();
      if (top < 0 || top > innerHeight / 2) byId("reader").scrollIntoView();
    };
    return make("li", button);
  }

  function more() {
    const listed = byId("list").children.length;
    byId("list").append(...matches.slice(listed, listed + PAGE).map(row));
    byId("more").hidden = listed + PAGE >= matches.length;
  }

  function filter() {
    const wanted = Object.entries(chosen).filter(([, value]) => value !== undefined);
    matches = episodes.filter((episode) => wanted.every(([key, value]) => episode[key] === value));
    byId("count").textContent = `${matches.length} of ${episodes.length} episodes`;
    byId("list").replaceChildren();
    byId("scroller").scrollTop = 0;
    more();
    const latest = matches.slice(0, PAGE).findLastIndex((episode) => episode.key === matches[0].key);
    if (matches.length) select(byId("list").querySelectorAll("button")[latest], matches[latest]);
    else byId("reader").replaceChildren(make("p.card.soft", "No episode matches these filters."));
  }

  for (const [key, label] of Object.entries(FILTERS)) {
    if (key === "run" && !severalRuns) continue;
    const values = distinct(episodes.map((episode) => episode[key]));
    if (key === "task" || key === "outcome") values.sort();
    const onChange = (index) => {
      chosen[key] = values[index - 1];
      filter();
    };
    byId("filters").append(dropdown(label, key, ["All", ...values], 0, onChange));
  }
  byId("more").onclick = more;
  filter();
})();
