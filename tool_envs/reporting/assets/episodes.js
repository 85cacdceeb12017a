// The transcripts, and how those of one episode relate. A place is a stage of a run, or an evaluation that stands alone.
const NOTHING = "Nothing";
const stored = (id) => JSON.parse(byId(id).textContent);
const plays = stored("data");
const places = stored("places");
const severalRuns = distinct(places.map((place) => place.run)).length > 1;
for (const place of places) place.name = joined(severalRuns && place.run !== place.stage && place.run, place.stage);

// The plays of each episode, in order of place.
const playsOf = Map.groupBy(plays, (play) => play.key);
for (const all of playsOf.values()) {
  for (const [index, play] of all.entries()) {
    play.place = places[play.place];
    const origin = joined(play.place.name, play.iteration !== null && `step ${play.iteration}`, play.trial && `trial ${play.trial}`);
    play.origin = all.some((other) => other.origin === origin) ? `${origin} (${index + 1})` : origin;
  }
}
const placeOf = new Map(plays.map((play) => [play.origin, play.place]));
const othersOf = (play) => playsOf.get(play.key).filter((other) => other !== play);
const refusal = (place, other) => place.refusals[places.indexOf(other)];
const countEpisodes = (some) => distinct(some.map((play) => play.key)).length;

// What stands beside a play unless the reader chose. A rollout gets one of its group, which GRPO compared it with.
function usualCounterpart(play) {
  const others = othersOf(play);
  if (play.iteration !== null) return others.find((other) => other.place === play.place) ?? others[0];
  const sameTrial = others.filter((other) => other.trial === play.trial);
  const earlier = [...sameTrial, ...others].find((other) => other.place === places[play.place.earlier]);
  return earlier ?? sameTrial.find((other) => other.place.run === play.place.run) ?? sameTrial[0] ?? others[0];
}

// Each episode's score at one place less that at another. Trials are averaged, as in the answer.
function gainsOver(base, place) {
  const gains = new Map();
  if (!base || base === place || refusal(place, base)) return gains;
  for (const [key, all] of playsOf) {
    const [now, then] = [place, base].map((where) => {
      const scored = all.filter((play) => play.place === where && play.score !== null);
      return scored.reduce((sum, play) => sum + play.score, 0) / scored.length;
    });
    if (!Number.isNaN(now - then)) gains.set(key, Math.round((now - then) * 1e9) / 1e9);
  }
  return gains;
}

// The one comparison that a view makes: of its last place, with the one beside it or else with the one before.
function compare({ run, stage, beside }) {
  const chosen = places.filter((place) => (!run || place.run === run) && (!stage || place.stage === stage));
  for (const place of chosen.reverse()) {
    for (const base of [placeOf.get(beside), places[place.earlier]]) {
      const gains = gainsOver(base, place);
      if (gains.size) return { place, base, gains };
    }
  }
}

const changeOf = (gain) => ["worse", "same", "better"][Math.sign(gain) + 1];

