// The current step, close up: what each lane does, and what that costs.

import { banksOf, sectorsOf } from "./costs.js";
import { bitsIn, isAccess, isContested, LANES, lanesIn, progressOf } from "./data.js";
import { fill, html, term } from "./dom.js";
import { fragmentsOf } from "./fragments.js";
import { brief, exact, range } from "./numbers.js";
import { pathsOf } from "./shuffle.js";
import { deedOf, indexAt, threadName, valuesOf } from "./words.js";

/** @import {Step, View} from "./data.js" */

/** @type {Record<string, [word: string, text: string]>} */
const TERMS = {
  run: [
    "registers",
    "This step uses only registers, each thread's own variables. The trace does not record their values.",
  ],
  vote: [
    "vote",
    "In a vote, a match or a warp's reduction, each lane puts in a value and gets a result made from all of them.",
  ],
  syncwarp: [
    "__syncwarp",
    "__syncwarp() holds each lane until the others of its warp have come, and then they see each other's writes.",
  ],
  arrive: [
    "barrier",
    "A barrier, such as `__syncthreads()`, holds each thread until all the threads of its block have come.",
  ],
  release: [
    "barrier",
    "After a barrier, each thread sees all that the block's threads wrote before it.",
  ],
  exit: [
    "ends",
    "A thread ends when it returns from the kernel. The block is done when all its threads are.",
  ],
  fault: [
    "fault",
    "A fault stops every thread of the launch. The host learns of it as an error from a later call.",
  ],
  gap: [
    "trace",
    "To stay small, a trace keeps only the first and the last steps of a long run, and those before a finding.",
  ],
  atomic: [
    "atomic",
    "An atomic update reads and writes in one go, so lanes take turns. The values are those after all have had theirs.",
  ],
  copy: [
    "asynchronous copy",
    "An asynchronous copy goes on while the thread does. Its values arrive in a later step.",
  ],
};
/** @type {Record<string, string>} */
const DOINGS = { run: "runs", syncwarp: "meets", arrive: "waits", exit: "ends", fault: "stops" };
const CONTEST =
  "Several lanes write one element. Only one value stays, and that is what their cards show.";
const BULK =
  "A bulk copy or a `wgmma` goes through memory by itself, in pieces of 16 bytes, while the threads go on. The work is complete only once they have waited for it.";
const DIVERGENCE =
  "Some lanes went another way at a branch, or have ended. This is divergence: the warp runs one way at a time, and the other lanes sit out.";

/**
 * For each active lane, the two lines under its thread's name.
 * @param {View} view
 * @param {Step} step
 * @returns {string[][]}
 */
function laneLines({ trace }, step) {
  if (isAccess(step)) {
    const buffer = trace.buffers[step.buffer];
    return valuesOf(step, buffer).map((values, at) => [
      `[${indexAt(buffer, step.offsets[at])}]`,
      values.length > 1 ? `${brief(values[0], 4)},…` : brief(values[0], 6),
    ]);
  }
  const offered = bitsIn(step.offered);
  return bitsIn(step.values).map((bits, at) =>
    step.sources
      ? [`← ${step.sources[at]}`, brief(exact(bits, step.element ?? "u32"), 6)]
      : [`in ${brief(exact(offered[at], "i32"), 4)}`, brief(exact(bits, "u32"), 6)],
  );
}

/**
 * A card for each lane of the step's warp.
 * @param {View} view
 * @param {number} threads The lanes that have a thread.
 * @returns {HTMLElement}
 */
function laneCards(view, threads) {
  const step = view.steps[view.at];
  const [active, lines] = [lanesIn(step.at[3]), laneLines(view, step)];
  const cards = range(lanesIn(threads).length).map((lane) => {
    const [thread, at] = [step.at[0] * LANES + lane, active.indexOf(lane)];
    const name = threadName(view.trace, thread);
    const [place, value] = at < 0 ? ["", "sits out"] : (lines.at(at) ?? ["", DOINGS[step.do]]);
    const kinds = ["card", at < 0 ? "out" : step.do, thread === view.thread ? "followed" : ""];
    const title = `thread ${name} ${at < 0 ? "sits this step out" : deedOf(view.trace, step, thread)}`;
    const card = html(
      "div",
      { class: kinds.join(" "), title: title.replaceAll("`", "") },
      html("span", { class: "who" }, `t${name.replaceAll(" ", "")}`),
      html("span", {}, place),
      html("b", {}, value),
    );
    card.addEventListener("click", () => view.go({ thread }));
    return card;
  });
  return html("div", { class: "cards" }, ...cards);
}

/**
 * @param {View} view
 * @returns {void}
 */
export function showStep(view) {
  const step = view.steps[view.at];
  const [{ threads }, followed] = [progressOf(view)[step.at[0]], view.thread - step.at[0] * LANES];
  if (step.fragments || step.is_bulk) {
    fill("step", ...(step.fragments ? fragmentsOf(step, followed) : [term("bulk", BULK)]));
    return;
  }
  const parts = [];
  if (step.do !== "release" && step.do !== "gap") {
    const place = isAccess(step) ? "index" : step.sources ? "lane that it reads" : "input";
    const what = step.values
      ? `, the ${place}, and the ${step.do === "vote" ? "result" : "value"}`
      : "";
    const key = `Each card is a lane of warp ${step.at[0]}: “t” and its threadIdx${what}.`;
    parts.push(html("p", { class: "term" }, key), laneCards(view, threads));
  }
  if (isAccess(step) && step.cost > 0) {
    const buffer = view.trace.buffers[step.buffer];
    parts.push(...(buffer.space === "shared" ? banksOf : sectorsOf)(step, buffer));
  }
  if (step.do === "shuffle") parts.push(...pathsOf(step, followed));
  if (step.do in TERMS) parts.push(term(...TERMS[step.do]));
  if (step.do === "run" && threads & ~step.at[3]) parts.push(term("divergence", DIVERGENCE));
  if (step.offsets?.some((_, nth) => isContested(step, nth))) parts.push(term("stays", CONTEST));
  fill("step", ...parts);
}
