// Reads the data, and moves the view as the reader asks.

import { LANES, onlyRuns, stopsOf, volume } from "./data.js";
import { fill, html, part, prose } from "./dom.js";
import { findingsPanel, momentsOf } from "./findings.js";
import { showHistory } from "./history.js";
import { memoryPanel } from "./memory.js";
import { sourcePanel } from "./source.js";
import { showStep } from "./step.js";
import { showTimeline } from "./timeline.js";
import { warpsPanel } from "./warps.js";
import { coordinates, shapeOf, storyOf } from "./words.js";

/** @import {Page, Trace, View} from "./data.js" */

const MILLISECONDS_A_STEP = 650;

/** @type {Page} */
const page = JSON.parse(part("data", HTMLScriptElement).text);
const launches = page.runs.flatMap(({ label, records }) =>
  records
    .filter((record) => record.type === "trace")
    .filter((trace) => trace.blocks.some((block) => block.steps.length))
    .map((trace) => ({ label, trace })),
);
const launchMenu = part("launch", HTMLSelectElement);
const blockMenu = part("block", HTMLSelectElement);
const slider = part("slider", HTMLInputElement);
const oneWarp = part("one-warp", HTMLInputElement);
const skipLines = part("skip-lines", HTMLInputElement);

/** @type {View} */
let view;
/** @type {(() => void)[]} Each brings a panel up to date. */
let panels = [];
/** @type {number[]} */
let stops = [];
/** @type {ReturnType<typeof setInterval> | undefined} */
let player;

/**
 * @param {"threads" | "streams"} shown
 * @returns {void}
 */
function showTab(shown) {
  for (const tab of ["threads", "streams"]) {
    part(tab, HTMLElement).hidden = tab !== shown;
    part(`show-${tab}`, HTMLElement).ariaCurrent = String(tab === shown);
  }
  part("choosers", HTMLElement).hidden = shown !== "threads";
}

/**
 * Shows a trace, at its first finding if it has one.
 * @param {Trace} trace
 * @returns {void}
 */
function openTrace(trace) {
  const number = launches.findIndex((launch) => launch.trace === trace);
  if (number < 0) return;
  showTab("threads");
  launchMenu.selectedIndex = number;
  const options = trace.blocks.map(({ index, steps }) =>
    html("option", { disabled: steps.length ? undefined : "" }, coordinates(index, trace.grid)),
  );
  blockMenu.replaceChildren(...options);
  fill("shape", ...prose(shapeOf(trace)));
  fill("left-out", trace.left_out.join(" "));
  const first = trace.blocks.findIndex((block) => block.steps.length);
  const [block, at, thread] = momentsOf(trace).at(0) ?? [first, 0, 0];
  view = { trace, block: -1, steps: [], at, thread, go };
  const markSides = findingsPanel(view);
  panels = [markSides, () => showStep(view), () => showHistory(view)];
  go({ block, at });
}

/** @type {View["go"]} */
function go({ block = view.block, at = block === view.block ? view.at : 0, thread = view.thread }) {
  if (block !== view.block) {
    Object.assign(view, { block, steps: view.trace.blocks[block].steps, at: 0 });
    const sides = momentsOf(view.trace).flatMap(([its, step]) => (its === block ? [step] : []));
    stops = [...new Set([...stopsOf(view.steps), ...sides])].sort((a, b) => a - b);
    panels.splice(3, 3, sourcePanel(view), warpsPanel(view), memoryPanel(view));
  }
  const stop = stops.findLastIndex((_, nth) => nth === 0 || stops[nth - 1] < at);
  view.at = stops[stop];
  view.thread = Math.max(0, Math.min(thread, volume(view.trace.block) - 1));
  blockMenu.selectedIndex = block;
  Object.assign(slider, { max: stops.length - 1, value: stop });
  fill("position", `Step ${stop + 1} of ${stops.length}`);
  const name = coordinates(view.trace.blocks[block].index, view.trace.grid);
  fill("where", `Block ${name}`);
  fill("story", ...prose(storyOf(view)));
  for (const panel of panels) panel();
}

/**
 * Takes a step, if there is one that way. After a block's last comes the next block's first.
 * @param {1 | -1} direction
 * @param {boolean} skips Whether to pass the steps that only run a line.
 * @returns {boolean}
 */
function move(direction, skips = skipLines.checked) {
  const { steps, at: from } = view;
  const here = steps[from];
  // A barrier's opening belongs to no one warp.
  const warp = here.do === "release" ? Math.floor(view.thread / LANES) : here.at[0];
  const ahead = stops.filter((at) => {
    const isOurs = steps[at].at[0] === warp && steps[at].do !== "release";
    const isWanted = (isOurs || !oneWarp.checked) && !(skips && onlyRuns(steps[at]));
    return (at - from) * direction > 0 && isWanted;
  });
  const block = view.block + direction;
  const isNextBlock =
    !ahead.length && !oneWarp.checked && view.trace.blocks[block]?.steps.length > 0;
  if (isNextBlock) go({ block, at: direction > 0 ? 0 : Number.POSITIVE_INFINITY });
  else go({ at: ahead.at(direction > 0 ? 0 : -1) });
  return isNextBlock || ahead.length > 0;
}

/**
 * @param {boolean} plays
 * @returns {void}
 */
function play(plays = player === undefined) {
  clearInterval(player);
  player = plays ? setInterval(() => move(1) || play(false), MILLISECONDS_A_STEP) : undefined;
  fill("play", plays ? "Pause" : "Play");
}

/** @returns {void} */
function nextSide() {
  const moments = momentsOf(view.trace);
  const here = moments.findLastIndex(
    (it) => String(it) === String([view.block, view.at, view.thread]),
  );
  const [block, at, thread] = moments.at((here + 1) % moments.length) ?? [];
  go({ block, at, thread });
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
  const isTyping = event.target instanceof Element && event.target.matches("select, [type=number]");
  const isElsewhere = part("threads", HTMLElement).hidden;
  if (isTyping || isElsewhere || event.metaKey || event.ctrlKey !== event.altKey) return;
  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    arrowleft: () => move(-1, event.shiftKey || skipLines.checked),
    arrowright: () => move(1, event.shiftKey || skipLines.checked),
    home: () => go({ at: 0 }),
    end: () => go({ at: view.steps.length }),
    "[": () => go({ thread: view.thread - 1 }),
    "]": () => go({ thread: view.thread + 1 }),
    p: play,
    w: () => oneWarp.click(),
    f: nextSide,
  };
  const action = actions[event.key.toLowerCase()];
  if (action) event.preventDefault();
  action?.();
}

/**
 * Follows a link such as `#kernel=transpose&step=12&thread=3`, or `#streams`.
 * @returns {void}
 */
function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const named = launches.find(({ trace }) => trace.kernel === asked.get("kernel"));
  const wrong = launches.find(({ trace }) => trace.findings.length || momentsOf(trace).length);
  const launch = named ?? wrong ?? launches.at(0);
  if (launch) {
    openTrace(launch.trace);
    const [step, thread] = ["step", "thread"].map((name) =>
      Number.parseInt(asked.get(name) ?? "", 10),
    );
    go({ at: stops[step - 1], thread: Number.isNaN(thread) ? undefined : thread });
  }
  // A mistake that is in no launch, such as a race between streams, is told beside the timeline.
  const hasMessage = page.runs.some((run) => run.records.some((it) => it.type === "finding"));
  if (!launch || asked.has("streams") || (hasMessage && !named && !wrong)) showTab("streams");
}

/** @type {[id: string, event: string, action: () => unknown][]} */
const CONTROLS = [
  ["show-threads", "click", () => showTab("threads")],
  ["show-streams", "click", () => showTab("streams")],
  ["launch", "change", () => openTrace(launches[launchMenu.selectedIndex].trace)],
  ["block", "change", () => go({ block: blockMenu.selectedIndex })],
  ["first", "click", () => go({ at: 0 })],
  ["back", "click", () => move(-1)],
  ["next", "click", () => move(1)],
  ["last", "click", () => go({ at: view.steps.length })],
  ["play", "click", () => play()],
  ["slider", "input", () => go({ at: stops[slider.valueAsNumber] })],
  [
    "thread",
    "input",
    () => go({ thread: Math.floor(part("thread", HTMLInputElement).valueAsNumber) || 0 }),
  ],
];

document.title = `Trace of ${page.title}`;
fill("title", page.title);
fill("remark", page.remark);
fill("also-left-out", page.left_out.join(" "));
for (const { label, trace } of launches) {
  const [sign, program] = [
    trace.findings.length ? "▲ " : "",
    label && page.runs.length > 1 ? `${label}: ` : "",
  ];
  launchMenu.append(html("option", {}, `${sign}${program}${trace.kernel}, launch ${trace.launch}`));
}
part("show-threads", HTMLButtonElement).disabled = launches.length === 0;
showTimeline(page.runs, openTrace);
for (const [id, event, action] of CONTROLS) part(id, HTMLElement).addEventListener(event, action);
addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
followLink();
