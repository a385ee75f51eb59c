// What a reader sees on the page of a trace. The kernels are in tests/kernels/emulator.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { open, press, text, trace } from "./rig.js";

const SKIP = "Shift+ArrowRight";

test("steps go forwards and back, by key and by button", async () => {
  const page = await open(trace("--kernels add_seven"));
  assert.match(
    await text(page, "#shape"),
    /add_seven ran as a grid of 20 blocks.* 64 threads, in 2 warps/,
  );
  assert.equal(await press(page, SKIP), "Warp 0 reads in[0] through in[31], side by side.");
  assert.match(await text(page, ".line.current"), /out\[i\] = in\[i\] \+ 7;/);
  assert.equal(
    await press(page, "ArrowRight"),
    "Warp 0 writes out[0] through out[31], side by side.",
  );
  assert.match(await press(page, "ArrowLeft"), /^Warp 0 reads/);
  await page.click("#next");
  assert.match(await press(page), /^Warp 0 writes/);
  assert.equal(await press(page, "End", "ArrowRight"), "Warp 1 ends.");
  await press(page, "Home", "ArrowLeft");
  assert.match(await text(page, "#position"), /^Step 1 of/);
  assert.equal(await press(page, "w", SKIP, SKIP, SKIP, SKIP), "Warp 0 ends.");
  assert.equal(await text(page, "#left-out"), "The trace has 1 of the launch's 20 blocks.");
});

test("lanes past the end sit out, and a cell has its thread and its value", async () => {
  const page = await open(trace("--kernels add_seven --trace-block 15"));
  const story = await press(page, "End", "Shift+ArrowLeft");
  assert.equal(
    story,
    "Warp 1, with 8 of its 32 lanes, writes out[992] through out[999], side by side.",
  );
  assert.equal(await page.locator("#warps .active").count(), 8);
  assert.equal(await page.locator("#warps .idle").count(), 24);
  assert.equal(await text(page, ".card >> nth=7"), "t39 [999] 1006");

  const cell = page.locator(".buffer.current [data-index='999']");
  assert.equal(await cell.textContent(), "1006");
  await cell.click({ force: true });
  assert.match(await text(page, "#caption"), /^Thread 39 writes 1006 to out\[999\]/);
  assert.match(
    await text(page, "#history"),
    /reads 999 from in\[999\] .* writes 1006 to out\[999\]/,
  );
  await press(page, "]");
  assert.doesNotMatch(await text(page, "#history"), /reads|writes/);
  await press(page, "ArrowLeft");
  assert.equal(await page.locator(".buffer >> nth=1 >> [data-index='999']").count(), 0);
});

test("a branch shows the lanes of each arm", async () => {
  const page = await open(trace("--kernels odd_and_even"));
  await press(page, "End");
  /** @type {(code: string) => Promise<string | null>} */
  const lanes = (code) =>
    page.locator(".line", { hasText: code }).locator("svg").getAttribute("aria-label");
  const arms = await Promise.all(["% 2 == 1", "atomicAdd", "out[threadIdx.x] = in"].map(lanes));
  assert.deepEqual(arms, ["32 lanes", "16 lanes", "16 lanes"]);
});

test("warps wait at a barrier, and matrices get their widths", async () => {
  const page = await open(trace("--kernels turn_a_tile"));
  const widths = page.locator(".settings [type=number]");
  const guesses = await Promise.all((await widths.all()).map((it) => it.inputValue()));
  assert.deepEqual(guesses, ["100", "32", "20"]);

  assert.match(
    await press(page, SKIP, SKIP),
    /writes tile\[0\] through tile\[992\], in strides of 32/,
  );
  assert.equal(await text(page, ".verdict"), "▲ A bank conflict: 32 wavefronts, where 1 would do.");
  assert.match(
    await press(page, SKIP),
    /^Warp 0 waits at the barrier on line \d+: 1 warp yet to come/,
  );
  await press(page, SKIP);
  assert.match(await text(page, ".state"), /^waits line \d+$/);
  assert.equal(await page.locator("#warps .waiting").count(), 32);
  assert.match(await press(page, SKIP, SKIP, SKIP), /^The barrier on line \d+ opens/);
  assert.equal(await page.locator("#warps .waiting").count(), 0);

  const rows = page.locator(".buffer").first().locator("text.end");
  assert.equal(await rows.count(), 10);
  await widths.first().fill("200");
  assert.equal(await rows.count(), 5);
  await press(page, "Tab", "Tab", "End", "ArrowRight");
  assert.match(await text(page, "#position, #where"), /^Step 1 of \d+ Block 1$/);
});

test("the sectors and wavefronts that are drawn are those that were counted", async () => {
  const source = readFileSync(new URL("../kernels/emulator/traffic.cu", import.meta.url), "utf8");
  const kernels = [...source.matchAll(/^KERNEL (\w+)/gm)].map((match) => match[1]);
  const page = await open(trace(`--file traffic --kernels ${kernels}`));
  const requests = await page.evaluate((count) => {
    const menu = document.querySelector("select");
    const found = [];
    for (let launch = 0; menu && launch < count; launch++) {
      menu.selectedIndex = launch;
      menu.dispatchEvent(new Event("change"));
      for (let step = 0; step < 16; step++) {
        dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", shiftKey: true }));
        const said = document.querySelector(".verdict")?.textContent?.match(/\d+/);
        const drawn = document.querySelectorAll(".sector, .wavefront").length;
        if (said) found.push({ launch, said: Number(said[0]), drawn });
      }
    }
    return found;
  }, kernels.length);
  assert.equal(new Set(requests.map(({ launch }) => launch)).size, kernels.length);
  assert.deepEqual(
    requests.filter(({ said, drawn }) => said !== drawn),
    [],
  );
});

test("a shuffle has a path for each lane", async () => {
  const page = await open(trace("--kernels sum_a_warp"));
  assert.match(await press(page, SKIP, SKIP), /^Warp 0 shuffles: .* the lane 16 above/);
  assert.equal(await page.locator("[data-path]").count(), 32);
  assert.equal(await page.locator("[data-path='19>3'], .own[data-path='19>19']").count(), 2);
  assert.equal(await text(page, ".card >> nth=3"), "t3 ← 19 9.5");
  assert.match(await text(page, "#history"), /offers 120, and gets 128 from lane 1/);
});

test("a race opens at one side, and leads to the other in a far block", async () => {
  const page = await open(trace("--kernels add_seven,far_race"));
  assert.equal(await text(page, ".finding summary"), "Mistake: data race on global memory");
  assert.equal(await press(page), "Warp 0, with 1 of its 32 lanes, reads out[5].");
  assert.match(await text(page, "#identity"), /threadIdx 9 and blockIdx 800/);
  assert.equal(await press(page, "f"), "Warp 0, with 1 of its 32 lanes, writes out[5].");
  assert.match(await text(page, ".side[aria-current=true]"), /^thread 3 of block 40 writes here/);
  assert.equal(await page.locator(".picture .blamed").count(), 1);
  await page.click(".side >> nth=0");
  assert.match(await press(page), /reads out\[5\]/);
});

test("faults, missed barriers and endless loops open where they happen", async () => {
  for (const [options, title, story] of /** @type {const} */ ([
    ["--kernels no_bounds_check", /out of bounds|out-of-bounds/, /^Warp 1 faults on line/],
    ["--file sync_mistakes --kernels barrier_in_a_branch", /barrier/, /barrier/],
    ["--file debug_mistakes --kernels forgotten_increment", /does not end/, /^Warp 0/],
  ])) {
    const page = await open(trace(options));
    assert.match(await text(page, ".finding summary"), title);
    assert.match(await press(page), story);
  }
});

test("the timeline has streams, waits, both sides of a race, and a way to each trace", async () => {
  const page = await open(trace("--kernels add_seven,sum_a_warp --streams"));
  // Both kernels write `out`, so the page opens at their race.
  assert.match(await text(page, "#timeline pre"), /race between streams/);
  const blamed = await page.locator(".operation.blamed text").allTextContents();
  assert.deepEqual(blamed, ["▲ add_seven", "▲ sum_a_warp"]);
  const launches = page.locator(".operation.traced");
  const rows = await Promise.all((await launches.all()).map((it) => it.getAttribute("data-at")));
  assert.equal(new Set(rows.map((at) => at?.split(",")[0])).size, 2);
  assert((await page.locator("#timeline .path").count()) >= 2);
  await launches.last().click();
  assert.match(await text(page, "#shape"), /sum_a_warp/);
});

test("a link leads to a kernel, a step and a thread", async () => {
  const page = await open(trace("--kernels add_seven,sum_a_warp"));
  await page.goto(`${page.url()}#kernel=sum_a_warp&step=4&thread=5`);
  await page.locator("#shape", { hasText: "sum_a_warp" }).waitFor();
  assert.match(await text(page, "#position, #identity"), /^Step 4 of .* threadIdx 5 /);
});

test("markup in a source or a name stays text", async () => {
  const [file, name] = [trace("--kernels add_seven"), "<img src=x></script>"];
  const escaped = JSON.stringify(name).replaceAll("<", "\\u003c");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace(
      /(?<="(kernel|name|title|label)":)"(add_seven|out|launcher|launch)"/g,
      escaped,
    ),
  );
  const page = await open(file);
  await press(page, SKIP, SKIP);
  assert.match(await text(page, "#source"), /<\/script><script>document.title.*&amp;/);
  for (const place of ["#title", "#shape", "#story", "#history", "#memory", "#launch"]) {
    assert((await text(page, place)).includes(name), place);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("it follows the reader's theme, and fits a narrow window", async () => {
  const file = trace("--kernels turn_a_tile");
  const shades = [];
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    const page = await open(file, { colorScheme, viewport: { width: 380, height: 800 } });
    await press(page, SKIP, SKIP);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
    const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    shades.push(Number(paper.match(/\d+/)) > 128 ? "light" : "dark");
  }
  assert.deepEqual(shades, ["light", "dark"]);
});

test("a long run says what it leaves out", async () => {
  const page = await open(trace("--kernels long_loop"));
  assert.match(await press(page), /^Warp 31 faults/);
  assert.match(await text(page, "#left-out"), /only .*first and last steps/);
  // The next side is a warning's, at which all lanes of a warp write one element.
  await press(page, "f");
  assert.match(
    await text(page, "#history .current"),
    /along with other lanes, and 999000 is what stays/,
  );
  const parts = ["#memory", ".current .cell.now"].map((it) => page.locator(it).boundingBox());
  const [box, cell] = await Promise.all(parts);
  assert(box && cell && cell.y > box.y && cell.y < box.y + box.height, "the cell is in sight");
});

test("a matrix instruction shows its fragments, and a bulk copy is one step", async () => {
  const page = await open(trace("--file traced_matrices --kernels one_product"));
  assert.equal(
    await press(page, "End", "Shift+ArrowLeft", "Shift+ArrowLeft"),
    "Warp 0 runs mma, with all its lanes as one.",
  );
  assert.equal(await text(page, ".fragment h3"), "A, 16 × 16 B, 16 × 8 sums, 16 × 8");
  assert.equal(await page.locator(".fragment .held").count(), 8 + 4 + 4);
  const cell = page.locator(".fragment >> nth=1 >> rect").nth(10 * 8 + 1);
  assert.equal(await cell.textContent(), "lane 5, register 1");

  const bulk = await open(trace("--file traced_matrices --kernels warpgroup_product"));
  assert.match(await press(bulk, SKIP, SKIP, SKIP), /reads 1,024 bytes of in\[0\] .* in bulk/);
});
