// The matrices of an instruction for tensor cores, with the lane that holds each element.

import { drawing, html, svg, term } from "./dom.js";
import { range } from "./numbers.js";

/** @import {Fragment, Step} from "./data.js" */

/**
 * The rows and the columns of a tile.
 * @param {Fragment} fragment
 * @returns {number[]}
 */
function tileOf({ run, is_transposed }) {
  return is_transposed ? [4 * run, 8] : [8, 4 * run];
}

/**
 * The lane that holds an element and its register, as in emulator/report/src/trace/fragment.rs.
 * @param {Fragment} fragment
 * @param {number} row
 * @param {number} column
 * @returns {number[]}
 */
function holderOf(fragment, row, column) {
  const [{ shape, run, bits }, [height, width]] = [fragment, tileOf(fragment)];
  const tile = Math.floor(column / width) * (shape[0] / height) + Math.floor(row / height);
  const inside = [row % height, column % width];
  const [line, along] = fragment.is_transposed ? inside.reverse() : inside;
  const index = tile * run + (along % run);
  return [4 * line + Math.floor(along / run), Math.floor(index / Math.max(1, 32 / bits))];
}

/**
 * @param {Fragment} fragment
 * @param {number} followed The lane whose elements stand out.
 * @returns {HTMLElement}
 */
function gridOf(fragment, followed) {
  const [left, top, wide, high, most] = [20, 14, 17, 14, 32];
  const [[rows, all], [height, width]] = [fragment.shape, tileOf(fragment)];
  const columns = Math.min(all, most);
  /** @type {SVGElement[]} */
  const parts = range(columns).map((column) =>
    svg("text", { x: left + (column + 0.5) * wide, y: 6 }, String(column)),
  );
  const outlines = [];
  for (const row of range(rows)) {
    const y = top + row * high;
    parts.push(svg("text", { x: 8, y: y + high / 2 }, String(fragment.top + row)));
    for (const column of range(columns)) {
      const [x, [lane, register]] = [left + column * wide, holderOf(fragment, row, column)];
      const [box, ink] = lane === followed ? ["held", "inverse"] : ["track", "value"];
      const title = svg("title", {}, `lane ${lane}, register ${register}`);
      parts.push(
        svg("rect", { class: box, x, y, width: wide - 1, height: high - 1 }, title),
        svg("text", { class: ink, x: x + wide / 2, y: y + high / 2 }, String(lane)),
      );
      if (row % height === 0 && column % width === 0) {
        outlines.push(`M${x - 0.5} ${y - 0.5}h${width * wide}v${height * high}h${-width * wide}z`);
      }
    }
  }
  parts.push(svg("path", { class: "path", d: outlines.join("") }));
  const more = columns < all ? `, of which ${columns} columns are shown` : "";
  const name = `${fragment.name}, ${rows} × ${all}${more}`;
  const grid = drawing(left + columns * wide, top + rows * high, name, parts);
  return html("div", { class: "fragment" }, html("h3", {}, name), grid);
}

/**
 * @param {Step} step
 * @param {number} followed
 * @returns {HTMLElement[]}
 */
export function fragmentsOf({ instruction = "", fragments = [], at }, followed) {
  const rows = "Lane r gives the address of row r.";
  /** @type {Record<string, string>} */
  const remarks = {
    ldmatrix: rows,
    stmatrix: rows,
    wgmma: `These are the 16 rows of warp ${at[0]}. The other three of its warpgroup have the rest.`,
  };
  return [
    html("div", { class: "fragments scrolls" }, ...fragments.map((it) => gridOf(it, followed))),
    term(
      "fragment",
      `A fragment is a matrix in the registers of a warp. Each cell names the lane that holds it. ${remarks[instruction] ?? ""}`,
    ),
  ];
}
