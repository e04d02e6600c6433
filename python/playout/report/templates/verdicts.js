// What a judge thinks of a film's moves: the graph of chances, and the alternatives to the next move.
const percent = (share) => `${(100 * share).toFixed(1)} %`;
const points = (loss) => (100 * loss).toFixed(1);
const along = (film, step) => `${(100 * step) / Math.max(1, film.moves.length)}%`;

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// It leads to the position before the move, where the alternatives are shown.
function lossButton(film, step, className, ...children) {
  const button = element("button", className, ...children);
  button.title = `Move ${step + 1}, ${film.moves[step][1]}, loses ${points(film.verdicts[step].loss)} points`;
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    go(step);
  });
  return button;
}

const lossBadge = (film, step) => lossButton(film, step, "loss", `−${points(film.verdicts[step].loss)}`);

// By seat: its chance before and after each of its moves, and how the game ended for it.
function chances(film) {
  const lines = new Map();
  for (const [key, { options }] of Object.entries(film.verdicts)) {
    const step = Number(key);
    const seat = film.moves[step][0];
    if (!lines.has(seat)) lines.set(seat, []);
    const shareOf = (role) => options.find((option) => option[role]).share;
    lines.get(seat).push([step, shareOf("isChosen")], [step + 1, shareOf("isPlayed")]);
  }
  const winners = film.ranks.filter((rank) => rank === 1).length;
  for (const [seat, line] of lines) line.push([film.moves.length, film.ranks[seat] === 1 ? 1 / winners : 0]);
  return new Map([...lines].sort(([one], [other]) => one - other));
}

function drawGraph(film) {
  const last = Math.max(1, film.moves.length);
  const lines = chances(film);
  const picture = shape("svg", { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none", "aria-hidden": true });
  picture.append(shape("path", { class: "even", d: `M0 ${1 - 1 / film.bots.length}H${last}` }));
  for (const [seat, line] of lines) {
    const corners = line.map(([step, share]) => `${step},${1 - share}`).join(" ");
    picture.append(shape("polyline", { class: `seat-${seat}`, points: corners }));
  }
  const marks = Object.entries(film.verdicts).filter(([, verdict]) => verdict.isCostly).map(([key, { options }]) => {
    const mark = lossButton(film, Number(key), `mark seat-${film.moves[key][0]}`);
    mark.style.left = along(film, Number(key) + 1);
    mark.style.bottom = `${100 * options.find((option) => option.isPlayed).share}%`;
    return mark;
  });
  const labels = [0, 50, 100].map((share) => {
    const label = element("span", "level", `${share} %`);
    label.style.bottom = `${share}%`;
    return label;
  });
  const graph = byId("graph");
  graph.replaceChildren(picture, ...labels, element("div", "cursor"), ...marks);
  graph.onclick = (event) => {
    const { left, width } = graph.getBoundingClientRect();
    go(Math.round((last * (event.clientX - left)) / width));
  };
  graph.previousElementSibling.replaceChildren(
    ...[...lines.keys()].map((seat) => element("span", `chip seat-${seat}`, `seat ${seat}`)),
    "Chance to win, as ", element("bdi", "", film.judge), " sees it from that seat. A ring is a costly move.",
  );
}

function optionRow({ name, share, isChosen, isPlayed }) {
  const roles = [isPlayed && "played", isChosen && "the judge's"].filter(Boolean).join(", ");
  const cells = [element("th", "", name, " ", element("span", "note", roles)), element("td", "", percent(share))];
  return element("tr", isPlayed ? "played" : "", ...cells);
}

function showVerdict(film, step) {
  byId("graph").querySelector(".cursor").style.left = along(film, step);
  const verdict = film.verdicts[step];
  if (!verdict) {
    const why = step === film.moves.length ? "The game is over." : "The next move was not judged.";
    return byId("options").replaceChildren(element("p", "note", why));
  }
  const seat = film.moves[step][0];
  const header = element("header", `seat-${seat}`, element("span", "chip", `seat ${seat}`), `Next, move ${step + 1}`);
  const error = verdict.error ? ` ± ${points(2 * verdict.error)}` : "";
  if (verdict.isCostly) header.append(element("strong", "loss", `loses ${points(verdict.loss)}${error}`));
  byId("options").replaceChildren(header, element("table", "", ...verdict.options.map(optionRow)));
}
