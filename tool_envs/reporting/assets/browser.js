// The episode browser. All that it shows follows from `view`, which the page's address holds.
const PAGE = 100;
const ADDRESS = "#episodes?";
const CHANGES = ["better", "worse", "same"];
// An episode's values for each filter.
const FILTERS = {
  run: (episode) => [episode.run],
  stage: (episode) => [episode.stage],
  outcome: (episode) => [episode.outcome],
  change: (episode) => [changeOf(gain(episode, view.beside))].filter(Boolean),
  problem: (episode) => episode.problems,
  task: (episode) => [episode.task],
  difficulty: (episode) => [episode.difficulty],
  tag: (episode) => episode.tags,
  simulator: (episode) => [episode.env],
  seed: (episode) => [episode.seed],
};
const control = (name) => document.querySelector(`#episodes [name=${name}]`);
const rows = () => byId("list").querySelectorAll("button");
const severalSimulators = distinct(episodes.map((episode) => episode.env)).length > 1;
const easiestFirst = episodes.toSorted((a, b) => a.rank - b.rank);
let view = {};
let matches = [];
let listed;

const passing = (ignored) => {
  const wanted = Object.keys(FILTERS).filter((name) => view[name] && name !== ignored);
  return episodes.filter((episode) => wanted.every((name) => FILTERS[name](episode).includes(view[name])));
};

function showFilters() {
  const changes = passing("change").flatMap(FILTERS.change);
  const count = (change) => changes.filter((each) => each === change).length;
  for (const [name, valuesOf] of Object.entries(FILTERS)) {
    if (name === "seed") continue;
    const values = distinct((name === "difficulty" ? easiestFirst : episodes).flatMap(valuesOf));
    if (!["run", "stage", "difficulty"].includes(name)) values.sort();
    const options = name === "change" ? CHANGES.map((c) => [c, `${c} (${count(c)})`]) : values.map((v) => [v, v]);
    fill(control(name), [["", "All"], ...options], view[name]);
    const idle = {
      run: !severalRuns || episodes.every((episode) => episode.run === episode.stage),
      simulator: !severalSimulators,
    };
    control(name).parentNode.hidden = !view[name] && (idle[name] || !values.length);
  }
  if (control("seed").value.trim() !== (view.seed ?? "")) control("seed").value = view.seed ?? "";
  const against = `${count("better")} better and ${count("worse")} worse than ${placeOf.get(view.beside) ?? "the stage before"}`;
  byId("count").replaceChildren(`${matches.length} of ${episodes.length} episodes`, changes.length ? make("small", against) : "");
}

function row(episode) {
  const difference = gain(episode, view.beside);
  const button = make(
    "button",
    make("span", joined(severalSimulators && episode.env, episode.task)),
    badge(episode),
    make("small", joined(episode.origin, episode.difficulty, `seed ${episode.seed}`)),
    difference && make(`small.${changeOf(difference)}`, (difference > 0 ? "+" : "") + difference.toFixed(2)),
  );
  button.onclick = () => {
    go({ ...view, episode: episode.key, of: episode.origin });
    reveal(byId("reader"));
  };
  return make("li", button);
}

function listUpTo(count) {
  byId("list").append(...matches.slice(rows().length, count).map(row));
  byId("more").hidden = rows().length >= matches.length;
}

function showList(opened) {
  const { episode, of, ...filters } = view;
  if (listed !== (listed = JSON.stringify(filters))) {
    byId("list").replaceChildren();
    byId("scroller").scrollTop = 0;
  }
  const place = matches.indexOf(opened);
  listUpTo(PAGE * (Math.floor(Math.max(place, 0) / PAGE) + 1));
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = rows()[place];
  if (!current) return;
  current.setAttribute("aria-current", "true");
  const { scrollTop, clientHeight } = byId("scroller");
  const hidden = current.offsetTop < scrollTop || current.offsetTop > scrollTop + clientHeight;
  if (hidden) byId("scroller").scrollTop = current.offsetTop - clientHeight / 3;
}

function showReader(episode) {
  const others = episode ? plays.get(episode.key).filter((other) => other !== episode) : [];
  const usual = episode && counterpart(episode);
  const options = [["", usual ? `Automatic (${usual.origin})` : "Automatic"], [NOTHING, NOTHING]];
  fill(control("beside"), [...options, ...others.map(({ origin }) => [origin, origin])], view.beside);
  control("beside").parentNode.hidden = !others.length && !view.beside;
  byId("back").hidden = !episode;
  if (!episode) {
    byId("title").replaceChildren();
    return byId("panes").replaceChildren(make("p.card.soft", "No episode matches these filters."));
  }
  const { origin, env, task, difficulty, split, seed } = episode;
  byId("title").textContent = spellOut(joined(origin, severalSimulators && env, task, difficulty, split, `seed ${seed}`));
  byId("panes").replaceChildren(...panes([episode, counterpart(episode, view.beside)].filter(Boolean)));
}

function show() {
  matches = passing();
  const opened =
    plays.get(view.episode)?.find((play) => play.origin === view.of) ??
    matches.findLast((episode) => episode.key === matches[0].key && episode.trial === matches[0].trial);
  showFilters();
  showList(opened);
  showReader(opened);
}

function go(next, record = "pushState") {
  view = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  show();
  const address = ADDRESS + new URLSearchParams(view);
  if (address !== location.hash) history[record](null, "", address);
}

const viewAt = (hash) => Object.fromEntries(new URLSearchParams(hash.startsWith(ADDRESS) ? hash.slice(ADDRESS.length) : ""));

function reveal(element) {
  element.focus({ preventScroll: true });
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}

function followAddress() {
  view = viewAt(location.hash);
  show();
}

for (const name of Object.keys(FILTERS)) {
  const change = (record) => go({ ...view, [name]: control(name).value.trim(), episode: "", of: "" }, record);
  // A seed is one entry of the history, however many keys it takes.
  if (name === "seed") control(name).oninput = () => change(view.seed ? "replaceState" : "pushState");
  else control(name).onchange = () => change();
}
control("beside").onchange = () => go({ ...view, beside: control("beside").value });
byId("more").onclick = () => {
  const first = rows().length;
  listUpTo(first + PAGE);
  rows()[first].focus();
};
byId("back").onclick = () => (byId("list").querySelector("[aria-current]") ?? rows()[0])?.focus();
byId("reader").addEventListener("keydown", ({ key }) => key === "Escape" && byId("back").click());
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Following a link to a section would drop the view from the address.
    event.preventDefault();
    if (link.hash.startsWith(ADDRESS)) go(viewAt(link.hash));
    const section = byId(link.hash.slice(1).split("?")[0]);
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  };
}
addEventListener("hashchange", followAddress);
followAddress();
if (location.hash.startsWith(ADDRESS)) byId(view.episode ? "reader" : "episodes").scrollIntoView();
