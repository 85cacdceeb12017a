// Building elements. What an episode holds only ever enters the page as a text node.
const byId = (id) => document.getElementById(id);
const distinct = (values) => [...new Set(values)];
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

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

// The options are pairs of a value and a text. A value that an address asks for is shown even if nothing has it.
function fill(select, options, chosen = "") {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  select.replaceChildren(...all.map(([value, text]) => new Option(spellOut(text), value)));
  select.value = chosen;
}

// Compact JSON has no spaces, so its lines would break in the middle of words.
const breakable = (text) => text.split(/(?<=,)(?=\S)/).flatMap((part) => [part, make("wbr")]);

