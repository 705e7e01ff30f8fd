// The list of words: its query, its rows, the cursor and the selection.

import { label } from "./labels.js";
import { $, badge, get, inTurn, make, number, quote, score } from "./page.js";

const NEAR_END = 15; // Rows.
const state = { query: {}, sort: "useful", reverse: false, rows: [], loaded: 0, total: 0, undecided: 0, at: -1 };
const selected = new Set();
let onChoose;

export const query = () => state.query;
export const selection = () => [...selected].sort((a, b) => a - b).map((place) => state.rows[place].word);
export const undecided = () => state.undecided;
export const current = () => state.rows[state.at];

function rowNode(row, place) {
  const node = make(
    "li",
    { id: `row-${place}`, role: "option", className: row.status, ariaSelected: selected.has(place) },
    make("span", { className: "sign", role: "img", ariaLabel: label(row.status) }),
    quote("span", { className: "word", title: row.word }, row.word),
    make("span", { className: "notes" }, row.tag && badge(row.tag, "accepted"), row.kind !== "word" && badge(row.kind)),
    make("span", { className: "number" }, number(row.count)),
    make("span", { className: "number" }, score(row.score)),
  );
  node.classList.toggle("current", place === state.at);
  node.dataset.place = place;
  return node;
}

function redraw(place) {
  $(`row-${place}`)?.replaceWith(rowNode(state.rows[place], place));
}

function drawScope() {
  $("scope").textContent = selected.size ? label("selected", selected.size) : label("undecided", state.undecided);
  for (const button of document.querySelectorAll("aside footer button")) button.disabled = !selected.size && !state.undecided;
}

export function draw() {
  $("words").replaceChildren(...state.rows.map(rowNode));
  $("nothing").hidden = state.rows.length > 0;
  $("sorts").classList.toggle("reversed", state.reverse);
  for (const button of document.querySelectorAll("[data-sort]")) button.ariaPressed = button.dataset.sort === state.sort;
  drawScope();
}

export function showTotals(totals) {
  const all = totals.open + totals.accepted + totals.rejected;
  for (const [name, count] of Object.entries({ ...totals, all })) $(`total-${name}`).textContent = number(count);
}

/** Run the query. A searched string that is in no list gets a row of its own, so that it can be looked up and added. */
export async function load(keepWord) {
  const fields = [...$("query").elements].filter((field) => field.name && field.value.trim() && field.validity.valid);
  const chosen = fields.filter((field) => field.type !== "radio" || field.checked);
  const values = chosen.map((field) => [field.name, field.type === "number" ? field.valueAsNumber : field.value.trim()]);
  const asked = { ...Object.fromEntries(values), sort: state.sort, reverse: state.reverse };
  const [page, exact] = await Promise.all([get("words", asked), asked.search && get("word", { word: asked.search })]);
  Object.assign(state, page, { query: asked, loaded: page.rows.length, at: -1 });
  if (exact && exact.row.kind === "own" && exact.row.status === "open") {
    const isLikelyMeant = Array.from(asked.search).length > 1 && exact.evidence.occurrences > 0;
    if (isLikelyMeant || !page.rows.length) state.rows.unshift(exact.row);
  }
  $("filtering").classList.toggle("active", chosen.some((field) => $("filters").contains(field)));
  selected.clear();
  draw();
  $("scroller").scrollTop = 0;
  await choose(Math.max(state.rows.findIndex((row) => row.word === keepWord), 0));
}

async function loadMore() {
  if (state.loaded >= state.total) return;
  const { rows } = await get("words", { ...state.query, offset: state.loaded });
  state.loaded = rows.length ? state.loaded + rows.length : state.total;
  for (const row of rows) $("words").append(rowNode(row, state.rows.push(row) - 1));
}

export async function choose(place) {
  if (place >= state.rows.length - NEAR_END) await loadMore();
  const before = state.at;
  state.at = Math.min(Math.max(place, 0), state.rows.length - 1);
  [before, state.at].forEach(redraw);
  $(`row-${state.at}`)?.scrollIntoView({ block: "nearest" });
  $("words").setAttribute("aria-activedescendant", `row-${state.at}`);
  onChoose(current()?.word);
}

export const move = (steps) => choose(state.at + steps);

function select(places, on) {
  for (const place of places.filter((place) => state.rows[place])) {
    if (on) selected.add(place);
    else selected.delete(place);
    redraw(place);
  }
  drawScope();
}

export const toggle = () => select([state.at], !selected.has(state.at));
export const deselect = () => select([...selected], false);

export async function extend(steps) {
  const from = state.at;
  await move(steps);
  select(Array.from({ length: Math.abs(state.at - from) + 1 }, (_, n) => Math.min(from, state.at) + n), true);
}

/** Show a change in place. Rows that the filter would now hide stay, so that the list does not jump. */
export async function apply(change) {
  showTotals(change.totals);
  if (change.count > change.rows.length) return load(current()?.word);
  const changed = new Map(change.rows.map((row) => [row.word, row]));
  state.rows.forEach((row, place) => {
    if (!changed.has(row.word)) return;
    state.rows[place] = changed.get(row.word);
    if (row.kind !== "own") state.undecided += (state.rows[place].status === "open") - (row.status === "open");
    redraw(place);
  });
  deselect();
}

export function reveal(word) {
  const place = state.rows.findIndex((row) => row.word === word);
  return place >= 0 ? choose(place) : onChoose(word);
}

export function start(chosen) {
  onChoose = chosen;
  let queued = false;
  const reload = () => {
    if (!queued) inTurn(() => ((queued = false), load()));
    queued = true;
  };
  $("query").oninput = (event) => event.isComposing || reload();
  $("query").addEventListener("compositionend", reload);
  $("query").onsubmit = (event) => event.preventDefault();
  $("sorts").onclick = ({ target }) => {
    if (!target.dataset.sort) return;
    Object.assign(state, { sort: target.dataset.sort, reverse: target.dataset.sort === state.sort && !state.reverse });
    reload();
  };
  $("words").onclick = (event) => {
    const place = Number(event.target.closest("li")?.dataset.place ?? state.at);
    inTurn(async () => {
      if (event.shiftKey) return extend(place - state.at);
      await choose(place);
      return event.ctrlKey || event.metaKey ? toggle() : deselect();
    });
  };
  const nearEnd = () => $("scroller").scrollTop + 2 * $("scroller").clientHeight > $("scroller").scrollHeight;
  $("scroller").onscroll = () => nearEnd() && inTurn(() => nearEnd() && loadMore());
}
