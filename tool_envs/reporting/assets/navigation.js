// Moving through the browser: its controls, its address, and where the focus goes.
const ADDRESS = "#episodes?";
// What a sentence puts after a link. The page's own addresses have these characters escaped.
const PUNCTUATION = /[.,;:!?)\]']+$/;
// Marks an entry of the history, so that going back to it is told from following a link.
const VISITED = true;

const pinned = (play) => ({ episode: play?.key, of: play?.origin });

function viewAt(hash) {
  const query = hash.startsWith(ADDRESS) ? hash.slice(ADDRESS.length) : "";
  return Object.fromEntries(new URLSearchParams(query.replace(PUNCTUATION, "")));
}

function go(next, record = "pushState") {
  show(next);
  const address = ADDRESS + String(new URLSearchParams(view)).replaceAll(".", "%2E");
  history[address === location.hash ? "replaceState" : record](VISITED, "", address);
}

function reveal(element) {
  element.focus({ preventScroll: true });
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2 || element.matches("section")) element.scrollIntoView();
}

function focusList() {
  (byId("list").querySelector("[aria-current]") ?? rows()[0] ?? control("stage")).focus();
}

function arrive() {
  history.replaceState(VISITED, "");
  if (!location.hash.startsWith(ADDRESS)) return show({});
  go(viewAt(location.hash), "replaceState");
  reveal(byId(view.episode ? "reader" : "episodes"));
}

function revisit() {
  const focused = document.activeElement;
  show(viewAt(location.hash));
  if (!focused.checkVisibility()) byId("reader").focus({ preventScroll: true });
}

for (const name of Object.keys(FILTERS)) {
  const change = (record) => go({ ...view, ...pinned(), [name]: control(name).value }, record);
  if (name !== "seed") control(name).onchange = () => change();
}
control("seed").oninput = ({ target }) => {
  // A seed is one entry of the history, however many keys it takes.
  go({ ...view, ...pinned(), seed: target.value.trim() }, view.seed ? "replaceState" : "pushState");
};
control("beside").onchange = ({ target }) => go({ ...view, ...pinned(opened), beside: target.value });
byId("more").onclick = () => {
  const first = rows().length;
  listUpTo(first + PAGE);
  rows()[first].focus();
};
byId("back").onclick = focusList;
byId("reader").addEventListener("keydown", ({ key }) => key === "Escape" && focusList());
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Following a link to a section would drop the view from the address.
    event.preventDefault();
    if (link.hash.startsWith(ADDRESS)) go(viewAt(link.hash));
    reveal(byId(link.hash.slice(1).split("?")[0]));
  };
}
addEventListener("popstate", ({ state }) => (state === VISITED ? revisit() : arrive()));
arrive();
