// Says in words what a trace holds. Backticks set off code.

import {
  bitsIn,
  isAccess,
  isContested,
  LANES,
  lanesIn,
  progressOf,
  threadsOf,
  volume,
} from "./data.js";
import { exact, range, sizeOf } from "./numbers.js";

/** @import {Access, Buffer, Step, Trace, Triple, View} from "./data.js" */

/** @type {Record<string, string>} */
const VERBS = {
  read: "reads",
  write: "writes",
  atomic: "atomically updates",
  copy: "starts a copy into",
};

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * As many of the `parts` as `shape` has dimensions.
 * @param {number[]} parts
 * @param {Triple} shape
 * @returns {number[]}
 */
function used(parts, [, y, z]) {
  return parts.slice(0, z > 1 ? 3 : y > 1 ? 2 : 1);
}

/**
 * "3", or "(3, 1)" in two dimensions, as findings have it.
 * @param {number[]} point
 * @param {Triple} shape
 * @returns {string}
 */
export function coordinates(point, shape) {
  const parts = used(point, shape);
  return parts.length > 1 ? `(${parts.join(", ")})` : String(parts[0]);
}

/**
 * A thread's `threadIdx`.
 * @param {Trace} trace
 * @param {number} thread
 * @returns {string}
 */
export function threadName({ block }, thread) {
  const row = Math.floor(thread / block[0]);
  return coordinates([thread % block[0], row % block[1], Math.floor(row / block[1])], block);
}

/**
 * @param {Trace} trace
 * @returns {string}
 */
export function shapeOf(trace) {
  /** @type {(shape: Triple, noun: string) => string} */
  const extent = (shape, noun) => {
    const sides = used(shape, shape);
    return `${sides.length > 1 ? `${sides.join(" × ")} = ` : ""}${counted(volume(shape), noun)}`;
  };
  const warps = counted(Math.ceil(volume(trace.block) / LANES), "warp");
  const values = trace.arguments.map(([name, value]) => `\`${name} = ${value}\``).join(", ");
  return (
    `The kernel \`${trace.kernel}\` ran${values && `, with ${values},`} as a grid of ` +
    `${extent(trace.grid, "block")}. A block is a team of threads: here ` +
    `${extent(trace.block, "thread")}, in ${warps}. Press Next or → to follow one block.`
  );
}

/**
 * The index that the kernel would use for the element at `offset`.
 * @param {Buffer} buffer
 * @param {number} offset
 * @returns {number}
 */
export function indexAt(buffer, offset) {
  return Math.floor((offset - buffer.origin) / sizeOf(buffer.element));
}

/**
 * The elements that each lane moves, as text.
 * @param {Access} step
 * @param {Buffer} buffer
 * @returns {string[][]}
 */
export function valuesOf(step, { element }) {
  const size = sizeOf(element);
  return bitsIn(step.values).map((bits) =>
    range(Math.ceil(step.size / size)).map((at) =>
      step.do === "copy" ? "?" : exact(bits >> BigInt(8 * size * at), element),
    ),
  );
}

/**
 * Which elements a request is for.
 * @param {Access} step
 * @param {Buffer} buffer
 * @returns {string}
 */
function pattern(step, buffer) {
  const indices = step.offsets.map((offset) => indexAt(buffer, offset));
  const each = Math.ceil(step.size / sizeOf(buffer.element));
  const [low, high] = [Math.min(...indices), Math.max(...indices) + each - 1];
  const span = `\`${buffer.name}[${low}]\`${high > low ? ` through \`${buffer.name}[${high}]\`` : ""}`;
  if (step.is_bulk) return `${counted(step.size * indices.length, "byte")} of ${span} in bulk`;
  const strides = new Set(indices.slice(1).map((index, at) => Math.abs(index - indices[at])));
  const [stride] = strides;
  if (strides.size === 0) return span;
  if (strides.size > 1) return `${new Set(indices).size * each} of ${span}`;
  if (stride === 0) return `${span}, the same for every lane`;
  return stride === each ? `${span}, side by side` : `${span}, in strides of ${stride}`;
}

/**
 * Which lane each lane of a shuffle reads.
 * @param {Step} step
 * @returns {string}
 */
function sourceRule({ at, sources = [] }) {
  const pairs = lanesIn(at[3]).map((lane, nth) => [lane, sources[nth]]);
  const moves = pairs.filter(([lane, source]) => lane !== source);
  const [[lane, source] = [0, 0]] = moves;
  if (sources.every((it) => it === sources[0])) return `lane ${sources[0]}`;
  if (moves.length && moves.every(([to, from]) => from - to === source - lane)) {
    return `the lane ${Math.abs(source - lane)} ${source > lane ? "above" : "below"}, if there is one`;
  }
  const isButterfly = pairs.every(([to, from]) => (to ^ from) === (lane ^ source));
  return isButterfly ? `lane \`lane ^ ${lane ^ source}\`` : "the lane that it names";
}

/**
 * What the view's step does, in a sentence or two.
 * @param {View} view
 * @returns {string}
 */
export function storyOf(view) {
  const [step, warps] = [view.steps[view.at], progressOf(view)];
  const [warp, , line, mask] = step.at;
  const [active, all] = [mask, warps[warp].threads].map((it) => lanesIn(it).length);
  const who = `Warp ${warp}${active < all ? `, with ${active} of its ${all} lanes,` : ""}`;
  if (isAccess(step)) {
    const buffer = view.trace.buffers[step.buffer];
    return `${who} ${VERBS[step.do]} ${pattern(step, buffer)}.`;
  }
  if (step.instruction) return `${who} runs \`${step.instruction}\`, with all its lanes as one.`;
  const results = new Set(step.values?.split(" "));
  const running = warps.filter((it) => it.threads & ~it.done & ~it.waiting).length;
  const others = running ? `${counted(running, "warp")} yet to come` : "no warp is still running";
  /** @type {Record<string, string>} */
  const stories = {
    run: `${who} runs line ${line}.`,
    shuffle: `${who} shuffles: each lane gets the value of ${sourceRule(step)}.`,
    vote: `${who} pools a value from each lane${results.size === 1 ? `, and all get 0x${[...results]}` : ""}.`,
    syncwarp: `${who} gathers its lanes before they go on.`,
    arrive: `${who} waits at the barrier on line ${line}: ${others}.`,
    release: `The barrier on line ${line} opens, and the warps that waited there go on.`,
    exit: `${who} ends.`,
    fault: `Warp ${warp} faults on line ${line}, and that stops the kernel.`,
    gap: `Warp ${warp} goes on for long. The trace leaves those steps out.`,
  };
  return stories[step.do];
}

/**
 * @param {Trace} trace
 * @param {number} file
 * @param {number} line
 * @returns {string}
 */
export function quoteOf(trace, file, line) {
  return (
    trace.sources[file][1]
      .split("\n", line)
      .at(line - 1)
      ?.trim() ?? ""
  );
}

/**
 * What one thread does in a step that it takes.
 * @param {Trace} trace
 * @param {Step} step
 * @param {number} thread
 * @returns {string}
 */
export function deedOf(trace, step, thread) {
  const at = threadsOf(step).indexOf(thread);
  if (isAccess(step)) {
    const buffer = trace.buffers[step.buffer];
    if (step.is_bulk) return `${VERBS[step.do]} ${pattern(step, buffer)}`;
    const cell = `\`${buffer.name}[${indexAt(buffer, step.offsets[at])}]\``;
    const values = valuesOf(step, buffer)[at].join(", ");
    /** @type {Record<string, string>} */
    const deeds = {
      read: `reads ${values} from ${cell}`,
      write: isContested(step, at)
        ? `writes to ${cell} along with other lanes, and ${values} is what stays`
        : `writes ${values} to ${cell}`,
      atomic: `atomically updates ${cell}, which is ${values} after its warp`,
      copy: `starts a copy into ${cell}`,
    };
    return deeds[step.do];
  }
  if (step.instruction) return `takes part in \`${step.instruction}\``;
  const [offered, got] = [step.offered, step.values].map((list) =>
    list ? exact(bitsIn(list)[at], step.element ?? "x64") : "",
  );
  /** @type {Record<string, string>} */
  const deeds = {
    run: `runs \`${quoteOf(trace, step.at[1], step.at[2]).replaceAll("`", "'") || "the line"}\``,
    shuffle: `offers ${offered}, and gets ${got} from lane ${step.sources?.[at]}`,
    vote: `puts in ${offered}, and gets ${got}`,
    syncwarp: "meets its warp",
    arrive: "waits at the barrier",
    release: "passes the barrier",
    exit: "ends",
    fault: "is stopped by a fault",
    gap: "takes steps that are left out",
  };
  return deeds[step.do];
}
