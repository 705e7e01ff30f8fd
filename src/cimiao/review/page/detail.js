// The chosen word: its figures, neighbours, rivals, spread and concordance.

import { label } from "./labels.js";
import { $, badge, cited, corpus, get, latest, make, number, quote, score } from "./page.js";

const SIGNS = { "\n": "¶", " ": "␣" };
const state = { word: undefined, order: "uses", only: {}, caption: "", lines: [], total: 0, drawn: "" };
let onRival;

export const word = () => state.word;
export const linesQuery = () => ({ word: state.word, order: state.order, ...state.only });

function drawHeading({ row, known, evidence }) {
  const gap = (chance) => {
    if (chance === undefined) return "";
    const node = make("span", { className: "gap", ariaHidden: true });
    node.dataset.chance = chance.toFixed(2);
    node.style.setProperty("--chance", `${chance * 100}%`);
    return node;
  };
  const characters = Array.from(row.word); // By code point, as the gaps are.
  const gaps = evidence.gaps.length === characters.length + 1 ? evidence.gaps : [];
  $("headword").replaceChildren(gap(gaps[0]), ...characters.flatMap((c, n) => [make("span", {}, c), gap(gaps[n + 1])]));
  $("gaps-note").hidden = !gaps.length;
  const fact = (name, value) => make("span", { className: "fact" }, make("b", {}, value), make("span", { className: "faint" }, label(name)));
  const facts = [
    make("span", {}, row.kind !== "word" && badge(row.kind), known && badge("known")),
    row.kind !== "own" && fact("score", score(row.score)),
    row.kind !== "own" && fact("count", number(row.count)),
    fact("occurrences", number(evidence.occurrences)),
    corpus.summary.documents > 1 && fact("documents", number(evidence.documents)),
  ];
  $("facts").replaceChildren(...facts.filter(Boolean));
  const pressed = [{ accepted: "accept", rejected: "reject" }[row.status], row.tag];
  for (const button of document.querySelectorAll(".actions [data-do]:not([data-do=undo], [data-do=correct])")) {
    button.ariaPressed = pressed.includes(button.dataset.do);
  }
}

function chip(text, note, onclick, className = "") {
  const properties = { className: `chip ${className}`, onclick };
  return make(onclick ? "button" : "span", properties, quote("span", {}, SIGNS[text] ?? text), make("small", {}, note));
}

function drawPairs(id, groups) {
  const nodes = Object.entries(groups).flatMap(([name, chips]) => [
    make("span", { className: "faint" }, label(name)),
    make("div", { className: chips.length ? "chips" : "none faint" }, ...(chips.length ? chips : ["–"])),
  ]);
  $(id).replaceChildren(...nodes);
}

function drawCards({ evidence, spread, statuses }) {
  const side = (name) =>
    evidence[name].map(({ text, count }) =>
      chip(text, number(count), () => narrow({ [name]: text }, `${label(name)} ${SIGNS[text] ?? text}`)));
  drawPairs("neighbours", { left: side("left"), right: side("right") });
  const rival = ({ word, count }) =>
    chip(word, count ? number(count) : label("knownShort"), () => onRival(word), Object.hasOwn(statuses, word) ? statuses[word] : "");
  const spellings = evidence.spellings.map(({ text, count }) => chip(text, number(count)));
  drawPairs("rivals", {
    longer: evidence.longer.slice(0, 5).map(rival),
    shorter: evidence.shorter.slice(0, 5).map(rival),
    ...(spellings.length > 1 && { spellings }),
  });

  const { unit, citations } = corpus.bars;
  const tallest = Math.max(...spread);
  const bars = spread.map((count, bar) => {
    const place = unit === "document" ? cited(citations[bar]) : label("from", cited(citations[bar]));
    const node = make("span", { title: `${place} · ${number(count)}`, onclick: () => count && narrow({ bar }, place) });
    node.style.setProperty("--height", count ? `max(2px, ${(100 * count) / tallest}%)` : "0");
    return node;
  });
  $("spread-title").textContent = label(`spread${unit}`);
  $("spread").replaceChildren(...bars);
  $("spread-ends").replaceChildren(...[0, -1].map((end) => make("span", {}, make("bdi", {}, cited(citations.at(end))))));
}

function lineNode({ left, word, right, citation, chance }) {
  const side = (className, text) => make("span", { className }, make("bdi", { dir: "ltr" }, text));
  const otherwise = chance <= 0.5;
  const node = make(
    "li",
    { className: otherwise ? "otherwise" : "" },
    quote("p", {}, side("left", left), make("mark", { title: otherwise ? label("otherwise") : "" }, word), side("right", right)),
    make("cite", { title: citation }, make("bdi", {}, cited(citation))),
  );
  node.onclick = () => getSelection().isCollapsed && node.classList.toggle("whole");
  return node;
}

function drawLines({ total, lines }) {
  Object.assign(state, { total, lines });
  $("lines").replaceChildren(...lines.map(lineNode));
  $("line-count").textContent = label(["absent", "oneLine"][total] ?? "lineCount", total);
  Object.assign($("narrowed"), { hidden: !state.caption, textContent: `${state.caption} ✕` });
  for (const button of $("orders").children) button.ariaPressed = button.dataset.order === state.order;
}

const asked = () => JSON.stringify([linesQuery(), document.documentElement.lang]);

/** Fetch and draw the chosen word again. Its lines are left alone unless they would differ. */
export const refresh = latest(async () => {
  if (state.word === undefined) return void ($("detail").hidden = true);
  const wanted = asked();
  const [detail, lines] = await Promise.all([get("word", { word: state.word }), wanted !== state.drawn && get("lines", linesQuery())]);
  drawHeading(detail);
  drawCards(detail);
  if (lines) {
    drawLines(lines);
    document.querySelector("main").scrollTop = 0;
  }
  state.drawn = wanted;
  $("detail").hidden = false;
});

const loadMore = latest(async () => {
  const { drawn, lines } = state;
  if (drawn !== asked() || lines.length >= state.total) return;
  const more = await get("lines", { ...linesQuery(), offset: lines.length });
  if (state.lines !== lines) return;
  lines.push(...more.lines);
  $("lines").append(...more.lines.map(lineNode));
});

export function narrow(only = {}, caption = "") {
  Object.assign(state, { only, caption });
  refresh();
}

export function show(chosen) {
  const same = chosen === state.word;
  state.word = chosen;
  if (same) refresh();
  else narrow();
}

export function start(rivalChosen) {
  onRival = rivalChosen;
  $("orders").onclick = ({ target }) => {
    state.order = target.dataset.order ?? state.order;
    refresh();
  };
  const watching = { root: document.querySelector("main"), rootMargin: "200px" };
  new IntersectionObserver(([end]) => end.isIntersecting && loadMore(), watching).observe($("lines-end"));
}
