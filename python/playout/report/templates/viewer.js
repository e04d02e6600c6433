// Steps through a film, as _viewer.py writes it.
const byId = (id) => document.getElementById(id);
const viewer = byId("viewer");
const PLAY_MS = 600;
let film = null;
let step = 0;
let timer = null;

// Names reach the page only through here, as text. Only our own pictures are set as markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function picture(className, number) {
  return Object.assign(element("div", className), { innerHTML: film.pictures[number] });
}

function seatPanel(frame, seat) {
  const name = Object.assign(element("bdi", "clipped", film.bots[seat]), { title: film.bots[seat] });
  const header = element("header", "", element("span", "chip", `seat ${seat}`), name);
  header.append(element("span", "score", String(frame.scores[seat])));
  if (frame.toAct.length === 0) header.append(element("span", "rank", `rank ${film.ranks[seat]}`));
  const panel = element("div", `panel seat-${seat}`, header, picture("", frame.seats[seat]));
  panel.classList.toggle("to-act", frame.toAct.includes(seat));
  return panel;
}

function markMove() {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const item = list.children[step - 1];
  item?.setAttribute("aria-current", "step");
  // Not scrollIntoView, which would move the whole page.
  const top = item ? item.offsetTop - list.scrollTop : -1;
  if (top < 0 || top + item.offsetHeight > list.clientHeight) {
    list.scrollTop = item ? item.offsetTop - list.clientHeight / 2 : 0;
  }
}

function show(wanted) {
  const last = film.moves.length;
  step = Math.max(0, Math.min(wanted, last));
  const frame = film.frames[step];
  const move = film.moves[step - 1];
  byId("board").replaceChildren(
    ...frame.table.map((number) => picture("panel", number)),
    ...frame.seats.map((_, seat) => seatPanel(frame, seat)),
  );
  byId("heading").textContent = frame.heading;
  byId("latest").textContent = move ? `Last move, seat ${move[0]}: ${move[1]}` : "Step with ← and →";
  byId("counter").textContent = `${step} / ${last}`;
  Object.assign(byId("slider"), { max: last, value: step });
  for (const id of ["first", "previous"]) byId(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", step === last);
  markMove();
  if (film.verdicts) showVerdict(film, step);
  if (step === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(wanted) {
  pause();
  if (film) show(wanted);
}

function playOrPause() {
  if (timer !== null || !film) return pause();
  show(step === film.moves.length ? 0 : step + 1);
  timer = setInterval(() => show(step + 1), PLAY_MS);
  byId("play").textContent = "Pause";
}

async function unpacked(data) {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openChosenGame(wanted = 0) {
  const option = byId("games").selectedOptions[0];
  viewer.setAttribute("aria-busy", true);
  const opened = await unpacked(option.dataset.film);
  if (!option.selected) return;
  film = opened;
  byId("place").textContent = film.place;
  byId("moves").replaceChildren();
  film.moves.forEach(([seat, name], index) => {
    const item = element("li", `seat-${seat}`, element("span", "chip", String(seat)), name);
    item.addEventListener("click", () => go(index + 1));
    if (film.verdicts?.[index]?.isCostly) item.append(lossBadge(film, index));
    byId("moves").append(item);
  });
  byId("judged").hidden = !film.verdicts;
  if (film.verdicts) drawGraph(film);
  go(wanted);
  viewer.setAttribute("aria-busy", false);
}

// An address such as #game=2&step=14 leads to the position after 14 moves of the third game.
function followAddress(address) {
  const wanted = new URLSearchParams(address.slice(1));
  if (!wanted.has("step")) return false;
  const games = byId("games");
  games.selectedIndex = Math.min(Math.max(0, parseInt(wanted.get("game")) || 0), games.length - 1);
  openChosenGame(parseInt(wanted.get("step")) || 0).then(() => viewer.scrollIntoView());
  return true;
}

const jumps = { first: () => 0, previous: () => step - 1, next: () => step + 1, last: () => Infinity };
const keys = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };
for (const [id, target] of Object.entries(jumps)) {
  byId(id).addEventListener("click", () => go(target()));
}
document.addEventListener("keydown", (event) => {
  const { top, bottom } = viewer.getBoundingClientRect();
  const isInSight = bottom > 0 && top < innerHeight;
  if (!isInSight || !(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(jumps[keys[event.key]]());
});
byId("play").addEventListener("click", playOrPause);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("games").addEventListener("change", () => openChosenGame());
addEventListener("hashchange", () => followAddress(location.hash));
for (const link of document.querySelectorAll('a[href^="#game="]')) {
  link.addEventListener("click", () => link.hash === location.hash && followAddress(link.hash));
}
if (!followAddress(location.hash)) openChosenGame();
