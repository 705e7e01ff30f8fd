// Move a word's boundaries within one of its lines.

import { label } from "./labels.js";
import { $, cited, get, make, toast } from "./page.js";

const REACH = 8; // Characters shown on each side.
let state;

const word = () => state.characters.slice(state.start, state.end).join("").trim();
const isMoved = () => word() !== "" && word() !== state.lines[state.at].word;

function draw() {
  const nodes = state.characters.map((character, place) => {
    const inside = place >= state.start && place < state.end;
    const nearerStart = place < state.start || (inside && place - state.start < state.end - 1 - place);
    // A click takes a character in, or, inside the word, leaves it out.
    const onclick = () => (nearerStart ? bound(place + inside, state.end) : bound(state.start, place + !inside));
    return make("span", { className: inside ? "inside" : "", onclick }, character);
  });
  $("strip").replaceChildren(...nodes);
  $("strip-citation").textContent = cited(state.lines[state.at].citation);
  $("outcome").textContent = isMoved() ? label("outcome", word(), state.word) : label("unmoved");
  $("save").disabled = !isMoved();
}

function bound(start, end) {
  if (start >= 0 && start < end && end <= state.characters.length) Object.assign(state, { start, end });
  draw();
}

function useLine(at) {
  state.at = (at + state.lines.length) % state.lines.length;
  const line = state.lines[state.at];
  // Array.from parts a string by code point; indexing it would halve a character beyond U+FFFF.
  const [left, middle, right] = [Array.from(line.left).slice(-REACH), Array.from(line.word), Array.from(line.right).slice(0, REACH)];
  state.characters = [...left, ...middle, ...right];
  bound(left.length, left.length + middle.length);
}

function save() {
  if (!isMoved()) return;
  $("correcting").close();
  state.onSave(state.word, word());
}

export function press({ key, shiftKey }) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) bound(state.start + (shiftKey ? step : 0), state.end + (shiftKey ? 0 : step));
  if (key === "ArrowUp" || key === "ArrowDown") useLine(state.at + (key === "ArrowUp" ? -1 : 1));
  if (key === "Enter") save();
}

export async function open(linesQuery, onSave) {
  const { lines } = await get("lines", linesQuery);
  if (!lines.length) return toast(label("absent"));
  state = { word: linesQuery.word, lines, onSave };
  useLine(0);
  $("save").onclick = save;
  $("correcting").showModal();
}
