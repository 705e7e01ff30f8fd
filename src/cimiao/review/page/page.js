// What every part of the page uses: the server, and making elements. Text only ever becomes text nodes.

import { label } from "./labels.js";

export const corpus = {}; // The answer to /api/corpus.
export const $ = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const score = (value) => (value === null ? "–" : value.toFixed(2));
export const cited = (citation) => (citation.startsWith(corpus.folder) ? citation.slice(corpus.folder.length) : citation);

export function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** An element of the corpus's own text, in its script and its typeface. */
export function quote(tag, properties, ...children) {
  const node = make(tag, { ...properties, lang: corpus.script }, ...children);
  node.dataset.corpus = "";
  return node;
}

export const badge = (name, className = "") => make("span", { className: `badge ${className}` }, label(name));

async function request(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(new Error(label("offline"))));
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (name, fields = {}) => request(`api/${name}?${new URLSearchParams(fields)}`);
export const post = (name, fields = {}) =>
  request(`api/${name}`, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) });

let turn = Promise.resolve();

/** Run `task` after those before it, so that keys pressed faster than the server answers still act in order. */
export function inTurn(task) {
  turn = turn.then(task).catch((error) => toast(error.message, true));
}

/** `task`, run at most once at a time. Calls made while it runs come to one more run, with the last arguments. */
export function latest(task) {
  let waiting = null;
  let running = false;
  return async (...values) => {
    waiting = values;
    if (running) return;
    for (running = true; waiting; ) {
      [values, waiting] = [waiting, null];
      await task(...values).catch((error) => toast(error.message, true));
    }
    running = false;
  };
}

let fading;

export function toast(message, isError = false) {
  Object.assign($("toast"), { textContent: message, className: isError ? "shown error" : "shown" });
  clearTimeout(fading);
  fading = setTimeout(() => $("toast").classList.remove("shown"), isError ? 10000 : 3000);
}
