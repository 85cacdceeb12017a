// The episode browser. All that it shows follows from `view`, which the page's address holds.
const PAGE = 100;
const CHANGES = ["better", "worse", "same"];
// A play's values for each filter.
const FILTERS = {
  run: (play) => [play.place.run],
  stage: (play) => [play.place.stage],
  outcome: (play) => [play.outcome],
  change: (play) => [changeOf(gainOf(play))],
  problem: (play) => play.problems,
  task: (play) => [play.task],
  difficulty: (play) => [play.difficulty],
  tag: (play) => play.tags,
  simulator: (play) => [play.env],
  seed: (play) => [play.seed],
};
const control = (name) => document.querySelector(`#episodes [name=${name}]`);
const rows = () => byId("list").querySelectorAll("button");
const valuesOf = (name, some = plays) => distinct(some.flatMap(FILTERS[name]));
const severalSimulators = valuesOf("simulator").length > 1;
const MENUS = {
  run: places.some((place) => severalRuns && place.run !== place.stage) ? distinct(places.map((place) => place.run)) : [],
  stage: distinct(places.map((place) => place.stage)),
  outcome: valuesOf("outcome").sort(),
  problem: valuesOf("problem").sort(),
  task: valuesOf("task").sort(),
  difficulty: valuesOf("difficulty", plays.toSorted((a, b) => a.rank - b.rank)),
  tag: valuesOf("tag").sort(),
  simulator: severalSimulators ? valuesOf("simulator").sort() : [],
};
let view = {};
let matches = [];
let comparison, opened, listed;

const gainOf = (play) => (play.place === comparison?.place ? comparison.gains.get(play.key) : undefined);
const filtersBut = (ignored) => Object.keys(FILTERS).filter((name) => view[name] && name !== ignored);
const passing = (names) => plays.filter((play) => names.every((name) => FILTERS[name](play).includes(view[name])));

function showMenu(name, options) {
  fill(control(name), [["", "All"], ...options], view[name]);
  control(name).parentNode.hidden = !view[name] && !options.length;
}

function showFilters() {
  for (const [name, values] of Object.entries(MENUS)) showMenu(name, values.map((value) => [value, value]));
  if (control("seed").value.trim() !== (view.seed ?? "")) control("seed").value = view.seed ?? "";
}

function showCounts() {
  const narrowing = filtersBut("change");
  const byChange = Map.groupBy(passing(narrowing), (play) => changeOf(gainOf(play)));
  const counted = (change) => `${number(countEpisodes(byChange.get(change) ?? []))} ${change}`;
  showMenu("change", comparison ? CHANGES.map((change) => [change, counted(change)]) : []);
  byId("count").replaceChildren(`${plural(countEpisodes(matches), "episode")}, in ${plural(matches.length, "transcript")}`);
  if (!comparison) return;
  const scope = [
    `${comparison.place.name} against ${comparison.base.name}`,
    byId("sample") && "in this sample",
    narrowing.some((name) => !["run", "stage"].includes(name)) && "under these filters",
  ];
  byId("count").append(make("small", `${scope.filter(Boolean).join(", ")}: `, make("b", CHANGES.map(counted).join(", "))));
}

function row(play) {
  const gain = gainOf(play);
  const button = make(
    "button",
    make("span", joined(severalSimulators && play.env, play.task)),
    badge(play),
    make("small", joined(play.origin, play.difficulty, `seed ${play.seed}`)),
    gain && make(`small.${changeOf(gain)}`, (gain > 0 ? "+" : "") + gain.toFixed(2)),
  );
  button.onclick = () => {
    go({ ...view, ...pinned(play) });
    reveal(byId("reader"));
  };
  return make("li", button);
}

function listUpTo(count) {
  byId("list").append(...matches.slice(rows().length, count).map(row));
  byId("more").hidden = rows().length >= matches.length;
}

function showList() {
  const { episode, of, ...rest } = view;
  const wanted = JSON.stringify(rest);
  if (listed !== wanted) {
    listed = wanted;
    byId("list").replaceChildren();
    byId("scroller").scrollTop = 0;
  }
  const index = matches.indexOf(opened);
  listUpTo(PAGE * (Math.floor(Math.max(index, 0) / PAGE) + 1));
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = rows()[index];
  if (!current) return;
  current.setAttribute("aria-current", "true");
  const { scrollTop, clientHeight } = byId("scroller");
  const hidden = current.offsetTop < scrollTop || current.offsetTop > scrollTop + clientHeight;
  if (hidden) byId("scroller").scrollTop = current.offsetTop - clientHeight / 3;
}

// Where this episode lacks the reader's choice, the menu names what stands in for it. The choice holds for the next.
function showBeside() {
  const others = opened ? othersOf(opened) : [];
  control("beside").parentNode.hidden = !others.length;
  if (!others.length) return undefined;
  const usual = usualCounterpart(opened);
  const shown = view.beside === NOTHING ? undefined : (others.find((other) => other.origin === view.beside) ?? usual);
  const options = [["", `Automatic (${usual.origin})`], [NOTHING, NOTHING], ...others.map(({ origin }) => [origin, origin])];
  fill(control("beside"), options, view.beside && (shown?.origin ?? NOTHING));
  return shown;
}

function notice(beside) {
  const unlisted = !matches.includes(opened) && "The filters leave this transcript out of the list.";
  if (opened) return joined(unlisted, beside && refusal(opened.place, beside.place));
  if (!view.episode) return "No episode matches these filters.";
  const holder = byId("sample") ? "This report's sample" : "This report";
  return `${holder} does not hold the transcript that the link names: ${joined(view.episode, view.of)}`;
}

function showReader() {
  const beside = showBeside();
  const { origin, env, task, difficulty, split, seed } = opened ?? {};
  const title = opened ? joined(origin, severalSimulators && env, task, difficulty, split, `seed ${seed}`) : "Nothing to show";
  byId("title").textContent = spellOut(title);
  byId("notice").textContent = spellOut(notice(beside));
  byId("panes").replaceChildren(...(opened ? panes([opened, beside].filter(Boolean)) : []));
}

function show(next) {
  view = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  comparison = compare(view);
  matches = passing(filtersBut());
  opened = view.episode
    ? playsOf.get(view.episode)?.find((play) => play.origin === view.of)
    : matches.findLast((play) => play.key === matches[0].key && play.trial === matches[0].trial);
  showFilters();
  showCounts();
  showList();
  showReader();
}

