// The episodes, and how the plays of one episode at different stages relate.
const NOTHING = "Nothing";
const episodes = JSON.parse(byId("data").textContent);
const severalRuns = distinct(episodes.map((episode) => episode.run)).length > 1;

// The plays of each episode, in order of run and stage.
const plays = new Map();
for (const episode of episodes) {
  if (!plays.has(episode.key)) plays.set(episode.key, []);
  const all = plays.get(episode.key);
  episode.place = joined(severalRuns && episode.run !== episode.stage && episode.run, episode.stage);
  const origin = joined(
    episode.place,
    episode.iteration !== null && `step ${episode.iteration}`,
    episode.trial && `trial ${episode.trial}`,
  );
  episode.origin = all.some((other) => other.origin === origin) ? `${origin} (${all.length + 1})` : origin;
  all.push(episode);
}
const placeOf = new Map(episodes.map((episode) => [episode.origin, episode.place]));

// What stands beside an episode. Unless the reader chose, it is the stage just before, which shows what training changed.
function counterpart(episode, beside) {
  if (beside === NOTHING) return undefined;
  const all = plays.get(episode.key);
  const others = all.filter((other) => other !== episode);
  const chosen = others.find((other) => other.origin === beside);
  if (chosen) return chosen;
  // Training rollouts have no other stage. What GRPO compared them with is the rest of their group.
  if (episode.iteration !== null) return others[0];
  const apart = (other) => other.trial === episode.trial && other.place !== episode.place;
  const before = all.slice(0, all.indexOf(episode)).filter(apart);
  const sameRun = (other) => other.run === episode.run && apart(other);
  return before.findLast(sameRun) ?? all.find(sameRun) ?? before.at(-1) ?? all.find(apart);
}

// An episode's score less that at the chosen stage, or else at the stage before. Trials are averaged, as in the answer.
function gain(episode, beside) {
  const all = plays.get(episode.key);
  const usual = counterpart(episode);
  const place = placeOf.get(beside) ?? (all.indexOf(usual) < all.indexOf(episode) && usual?.place);
  const [now, then] = [episode.place, place].map((where) => {
    const scored = all.filter((play) => play.place === where && play.score !== null);
    return scored.reduce((sum, play) => sum + play.score, 0) / scored.length;
  });
  return place === episode.place || episode.score === null ? NaN : Math.round((now - then) * 1e9) / 1e9;
}

const changeOf = (difference) => ["worse", "same", "better"][Math.sign(difference) + 1];

