// The actions, their keys and buttons, and the start.

import * as correcting from "./correcting.js";
import * as cutting from "./cutting.js";
import * as detail from "./detail.js";
import { label, preferredLanguage, setLanguage } from "./labels.js";
import * as list from "./list.js";
import { $, corpus, get, inTurn, make, post, toast } from "./page.js";

const named = (change) => (change.count === 1 ? change.rows[0].word : label("many", change.count));

async function report(change, message) {
  toast(change.count ? message(named(change)) : label("noChange"));
  await list.apply(change);
  detail.refresh();
}

/** On the selection; or else on the word shown, after which the cursor moves on if that is where it stands. */
async function decide(status, tag, advance = true) {
  const selection = list.selection();
  const words = selection.length ? selection : [detail.word()].filter(Boolean);
  const moves = advance && !selection.length && list.current()?.word === words[0];
  const change = await post("decide", { words, status, tag });
  await report(change, (what) => label(`did${status}`, what) + (tag ? ` · ${label(tag)}` : ""));
  if (moves) await list.move(1);
}

/** A slip of the Shift key must not decide thousands of words, so this has to be asked for twice running. */
async function decideAll(status) {
  if (list.selection().length) return decide(status);
  const again = label(`again${status}`, list.undecided());
  if (list.undecided() > 1 && $("toast").textContent + $("toast").className !== `${again}shown`) return toast(again);
  const change = await post("decide-all", { query: list.query(), status });
  await report(change, (what) => label(`did${status}`, what));
}

async function correct(word, corrected) {
  await report(await post("correct", { word, corrected }), () => label("didCorrect", word, corrected));
  await list.reveal(corrected);
}

async function undo() {
  const change = await post("undo");
  await report(change, (what) => label("didUndo", what));
  if (change.count && change.count <= 2) await list.reveal(change.rows.at(-1).word);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (dataset.theme = isDark ? "light" : "dark"));
}

function switchFilters() {
  $("filtering").ariaExpanded = $("filters").hidden;
  $("filters").hidden = !$("filters").hidden;
  if (!$("filters").hidden) $("query").elements.min_score.focus();
}

const ACTIONS = {
  next: () => list.move(1),
  previous: () => list.move(-1),
  forward: () => list.move(15),
  back: () => list.move(-15),
  first: () => list.choose(0),
  extendDown: () => list.extend(1),
  extendUp: () => list.extend(-1),
  select: list.toggle,
  deselect: list.deselect,
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  reopen: () => decide("open", undefined, false),
  untag: () => decide("accepted", "", false),
  ...Object.fromEntries(["person", "place", "office", "term"].map((tag) => [tag, () => decide("accepted", tag)])),
  acceptAll: () => decideAll("accepted"),
  rejectAll: () => decideAll("rejected"),
  undo,
  correct: () => detail.word() && correcting.open(detail.linesQuery(), (...words) => inTurn(() => correct(...words))),
  cut: () => cutting.open(detail.linesQuery()),
  widen: () => detail.narrow(),
  help: () => $("help").showModal(),
  filters: switchFilters,
  theme: switchTheme,
};
const KEYS = {
  j: "next", ArrowDown: "next", k: "previous", ArrowUp: "previous", PageDown: "forward", PageUp: "back", Home: "first",
  x: "select", Escape: "deselect", a: "accept", r: "reject", o: "reopen", u: "undo", e: "correct", c: "cut",
  0: "untag", 1: "person", 2: "place", 3: "office", 4: "term", f: "filters", "?": "help",
};
const SHIFTED = { j: "extendDown", ArrowDown: "extendDown", k: "extendUp", ArrowUp: "extendUp", a: "acceptAll", r: "rejectAll" };
const SHORTCUTS = [
  ["↓ ↑ J K", "keyMove"], ["A R", "keyDecide"], ["1 2 3 4 0", "keyTag"], ["O", "keyReopen"], ["E", "correctTitle"],
  ["U", "undo"], ["X Shift+↓ Shift+↑", "keySelect"], ["Shift+A Shift+R", "keyAll"], ["/ F", "keySearch"],
  ["C", "cutText"], ["Esc", "keyEscape"],
];

function onKey(event) {
  const { target, shiftKey } = event;
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key; // Caps Lock must not make A "accept all".
  if (event.isComposing || event.keyCode === 229) return; // An input method has the key.
  if ($("correcting").open) return key === "Enter" && target.matches("button") ? undefined : correcting.press(event);
  if (document.querySelector("dialog[open]")) return;
  if (target.matches("select, input:not([type=radio])")) {
    if (key !== "Escape" && key !== "Enter" && !(key === "ArrowDown" && target.type === "search")) return;
    event.preventDefault();
    return $("words").focus({ preventScroll: true });
  }
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  const action = modified ? key === "z" && !shiftKey && "undo" : (shiftKey && SHIFTED[key]) || KEYS[key];
  if (event.repeat && (action === "acceptAll" || action === "rejectAll")) return; // A held key is not a second press.
  if (key === "/" && !modified) $("query").elements.search.select();
  else if (action) inTurn(() => document.querySelector("dialog[open]") || ACTIONS[action]());
  else return;
  event.preventDefault();
}

function speak(language) {
  setLanguage(($("language").value = language));
  const { characters, documents } = corpus.summary;
  $("summary").textContent = label(documents > 1 ? "summaryDocuments" : "summary", characters, documents);
  $("saved").textContent = label("saved", corpus.workspace, `${location.origin}/ik.txt`);
  const rows = SHORTCUTS.flatMap(([keys, name]) => [
    make("dt", {}, ...keys.split(" ").map((key) => make("kbd", {}, key))),
    make("dd", {}, label(name)),
  ]);
  $("shortcuts").replaceChildren(...rows);
}

inTurn(async () => {
  if (localStorage.getItem("theme")) document.documentElement.dataset.theme = localStorage.getItem("theme");
  Object.assign(corpus, await get("corpus"));
  $("title").textContent = corpus.title || "cimiao";
  document.title = [corpus.title, "cimiao"].filter(Boolean).join(" · ");
  for (const node of document.querySelectorAll("[data-corpus]")) node.lang = corpus.script;
  speak(preferredLanguage());
  list.showTotals(corpus.totals);
  list.start(detail.show);
  detail.start((word) => inTurn(() => list.reveal(word)));
  $("words").focus();
  await list.load();
});
$("language").onchange = () => {
  localStorage.setItem("language", $("language").value);
  speak($("language").value);
  list.draw();
  $("words").focus({ preventScroll: true });
  detail.refresh();
};
addEventListener("keydown", onKey);
addEventListener("click", ({ target }) => {
  const action = target.closest("[data-do]")?.dataset.do;
  if (action) inTurn(ACTIONS[action]);
});
