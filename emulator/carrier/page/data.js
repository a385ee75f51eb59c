// The page's data, as emulator/report/src/trace/json.rs writes it, and what follows from it.

import { range } from "./numbers.js";

/** @typedef {[number, number, number]} Triple */
/**
 * @typedef {object} Step
 * @property {string} do
 * @property {[warp: number, file: number, line: number, lanes: number]} at
 * @property {number} [buffer]
 * @property {number} [size]
 * @property {number[]} [offsets]
 * @property {string} [values]
 * @property {number} [cost]
 * @property {number} [ideal]
 * @property {number[]} [sources]
 * @property {string} [offered]
 * @property {string} [element]
 * @property {boolean} [is_bulk]
 * @property {string} [instruction]
 * @property {Fragment[]} [fragments]
 */
/** @typedef {{name: string, top: number, shape: [number, number], bits: number, run: number, is_transposed: boolean}} Fragment */
/** @typedef {Step & Required<Pick<Step, "buffer" | "size" | "offsets" | "cost" | "ideal">>} Access */
/**
 * @typedef {object} Buffer
 * @property {string} name
 * @property {"global" | "shared" | "constant"} space
 * @property {number} bytes
 * @property {number} address
 * @property {number} origin
 * @property {string} element The reader can change it.
 */
/** @typedef {[block: number, step: number, thread: number]} Moment */
/** @typedef {{file: number, line: number, text: string, moment: Moment | null}} Side */
/** @typedef {{is_warning: boolean, title: string, sides: Side[], notes: string[], help: string | null}} Finding */
/** @typedef {{index: Triple, steps: Step[]}} Block */
/**
 * @typedef {object} Trace
 * @property {"trace"} type
 * @property {string} kernel
 * @property {number} launch
 * @property {number} operation
 * @property {Triple} grid
 * @property {Triple} block
 * @property {[name: string, value: string][]} arguments
 * @property {[name: string, text: string][]} sources
 * @property {Buffer[]} buffers
 * @property {Block[]} blocks
 * @property {Finding[]} findings
 * @property {string[]} left_out
 */
/** @typedef {{type: "operation", id: number, device: number, stream: number, name: string, after: number[]}} Operation */
/** @typedef {{type: "finding", kernel: string | null, message: string}} Message */
/** @typedef {{label: string | null, records: (Trace | Operation | Message)[], more_operations: number}} Run */
/** @typedef {{title: string, remark: string, runs: Run[], left_out: string[]}} Page */

/**
 * Where the reader is.
 * @typedef {object} View
 * @property {Trace} trace
 * @property {number} block An index into the trace's blocks.
 * @property {Step[]} steps That block's.
 * @property {number} at An index into those.
 * @property {number} thread The one whose history is shown.
 * @property {(to: {block?: number, at?: number, thread?: number}) => void} go
 */

export const LANES = 32;

/**
 * @param {Step} step
 * @returns {step is Access}
 */
export function isAccess(step) {
  return step.offsets !== undefined;
}

/**
 * Whether the lanes merely come to a line.
 * @param {Step} step
 * @returns {boolean}
 */
export function onlyRuns(step) {
  return step.do === "run" && !step.fragments;
}

/**
 * Whether other lanes write where the step's `nth` does. Only the value that stays is recorded.
 * @param {Step} step
 * @param {number} nth
 * @returns {boolean}
 */
export function isContested({ do: kind, offsets = [], is_bulk }, nth) {
  return (
    kind === "write" && !is_bulk && offsets.filter((offset) => offset === offsets[nth]).length > 1
  );
}

/**
 * @param {number} mask
 * @returns {number[]}
 */
export function lanesIn(mask) {
  return range(LANES).filter((lane) => (mask >>> lane) & 1);
}

/**
 * The numbers in their block of the threads that take a step, in the order of its lists.
 * @param {Step} step
 * @returns {number[]}
 */
export function threadsOf({ at: [warp, , , mask], offsets }) {
  const lanes = lanesIn(mask);
  return range((offsets ?? lanes).length).map((nth) => warp * LANES + lanes[nth % lanes.length]);
}

/**
 * @param {Step} step
 * @param {number} thread
 * @returns {boolean}
 */
export function takes({ at: [warp, , , mask] }, thread) {
  return warp === Math.floor(thread / LANES) && ((mask >>> (thread % LANES)) & 1) === 1;
}

/**
 * @param {string | undefined} list
 * @returns {bigint[]}
 */
export function bitsIn(list) {
  return list ? list.split(" ").map((hex) => BigInt(`0x${hex}`)) : [];
}

/**
 * @param {Triple} shape
 * @returns {number}
 */
export function volume([x, y, z]) {
  return x * y * z;
}

/**
 * The steps that are worth stopping at. Coming to a line says nothing if the next step is there too,
 * and a barrier lets all its warps go at once.
 * @param {Step[]} steps
 * @returns {number[]}
 */
export function stopsOf(steps) {
  return range(steps.length).filter((at) => {
    const [step, next] = [steps[at], steps.at(at + 1)];
    if (step.do === "release") return next?.do !== "release";
    return !onlyRuns(step) || next?.do === "gap" || String(step.at) !== String(next?.at);
  });
}

/**
 * What has become of a warp.
 * @typedef {object} Progress
 * @property {number} threads The lanes that have a thread.
 * @property {number} done Those that have ended.
 * @property {number} waiting Those that wait at a barrier.
 * @property {Step} [last] Its latest step.
 */

/**
 * Each warp's progress once the view's step has been taken.
 * @param {View} view
 * @returns {Progress[]}
 */
export function progressOf({ trace, steps, at }) {
  const count = volume(trace.block);
  /** @type {Progress[]} */
  const warps = range(Math.ceil(count / LANES)).map((warp) => {
    return { threads: -1 >>> Math.max(0, (warp + 1) * LANES - count), done: 0, waiting: 0 };
  });
  for (const step of steps.slice(0, at + 1)) {
    const [warp, mask] = [warps[step.at[0]], step.at[3]];
    warp.last = step;
    warp.waiting = step.do === "arrive" ? warp.waiting | mask : warp.waiting & ~mask;
    if (step.do === "gap") warp.waiting = 0;
    if (step.do === "exit") warp.done |= mask;
  }
  return warps;
}
