// Cut pasted text without the decisions and with them, and mark the tokens that differ.

import { $, get, latest, make, post } from "./page.js";

let edited = false;

/** Each token's start and end. Both cuts join back to the same text, so any one unit of length serves. */
function extents(tokens) {
  let end = 0;
  return tokens.map((token) => `${end}-${(end += token.length)}`);
}

function draw(id, tokens, others) {
  const [own, shared] = [extents(tokens), new Set(extents(others))];
  const kind = (token, place) => (token.trim() ? (shared.has(own[place]) ? "" : "changed") : "blank");
  $(id).replaceChildren(...tokens.map((token, place) => make("span", { className: kind(token, place) }, token)));
}

const cut = latest(async () => {
  const failed = ({ message }) => ({ before: [], after: [], message });
  const { before, after, message = "" } = await post("cut", { text: $("pasted").value }).catch(failed);
  $("cut-error").textContent = message;
  draw("before", before, after);
  draw("after", after, before);
});

/** Until the user has put in text of their own, the box starts with a line of the chosen word. */
export async function open(linesQuery) {
  if (!edited && linesQuery.word) {
    const [line] = (await get("lines", linesQuery)).lines;
    $("pasted").value = line ? line.left.split(/[。！？]/).at(-1) + line.word + line.right.match(/^[^。！？]*.?/u)[0] : "";
  }
  $("pasted").oninput = () => {
    edited = true;
    cut();
  };
  $("cutting").showModal();
  $("pasted").select();
  cut();
}
