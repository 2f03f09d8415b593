// What the page costs, and how quickly it answers. Each figure is a median, by the clock.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { clickAt, launch, open, press, see, showTab } from "./support/browser";
import {
  BENCH_PROGRAMS,
  buildEngine,
  compile,
  ENGINE,
  GLWHY,
  HAS_ENGINE,
  inspect,
  Process,
  startDisplay,
  stopAll,
} from "./support/programs";

const RUNS = 5;
const browser = await launch();

const optimised = (name: string) => compile(join(BENCH_PROGRAMS, `${name}.c`), ["-O2"]);

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Until glwhy has printed its last line about the program. With `hasPage`, the live view is open. */
async function runTime(words: string[], environment: Record<string, string>, hasPage = false): Promise<number> {
  // The browser's start is no part of the run.
  const page = hasPage ? await browser.newPage() : undefined;
  await sleep(500);
  const run = new Process(GLWHY, words, environment);
  const time = await seconds(async () => {
    await page?.goto(await run.address());
    await new Promise((done) =>
      run.child.stderr.on("data", () => /glwhy: .* in [\d,]+ frames/.test(run.stderr) && done(null)),
    );
  });
  await page?.close();
  stopAll();
  return time;
}

async function cost(name: string, words: string[], environment: Record<string, string> = {}): Promise<void> {
  const [withNone, withOne, inspected] = [[] as number[], [] as number[], ["--inspect", "--no-browser", ...words]];
  for (let run = 0; run < RUNS; run++) {
    const before = await runTime(inspected, environment);
    const plain = await runTime(words, environment);
    withNone.push(before / plain);
    withOne.push((await runTime(inspected, environment, true)) / plain);
  }
  console.log(
    `| ${name} | ${median(withNone).toFixed(2)}x with no page | ${median(withOne).toFixed(2)}x with the live view |`,
  );
}

/** The time of each frame of the browser's while the tree scrolls from top to bottom, in milliseconds. */
function scrollTimes(page: Page): Promise<number[]> {
  return page.getByRole("tree").evaluate(async (tree) => {
    const times = [];
    for (let step = 0, last = await new Promise(requestAnimationFrame); step < 200; step++) {
      tree.scrollTop = (step * tree.scrollHeight) / 200;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  });
}

if (HAS_ENGINE) {
  const [engine, DISPLAY, holds, clicks] = [buildEngine(), await startDisplay(), [] as number[], [] as number[]];
  for (let run = 0; run < RUNS; run++) {
    const page = await open(
      browser,
      await inspect([engine], { DISPLAY, MESA_SHADER_CACHE_DISABLE: "true" }, ENGINE).address(),
    );
    await see(page, /Frame \d{3}/, ".viewer h2");
    holds.push(
      await seconds(() => press(page, "Hold frame").then(() => page.locator(".viewer[aria-busy=false]").waitFor())),
    );
    clicks.push(await seconds(() => clickAt(page, 160, 122).then(() => see(page, "It comes from"))));
    await page.close();
    stopAll();
  }
  console.log(
    `| the engine, without Mesa's shader cache | held in ${median(holds).toFixed(1)} s | a click answered in ${median(clicks).toFixed(1)} s |`,
  );
  await cost("the engine, 2,000 frames", ["--frames", "2000", engine], { DISPLAY });
}
await cost("`calls`, 400 frames", [optimised("calls"), "plain", "400"]);
await cost("`matrices`, 1080p, 1,500 frames", [optimised("matrices"), "1500"]);

const page = await open(browser, await inspect(["--hold", "3", optimised("crowd"), "20000"]).address());
const held = await seconds(() => page.locator(".viewer[aria-busy=false]").waitFor());
await showTab(page, "Draws");
const times = await scrollTimes(page);
const slowest = Math.max(...times).toFixed(0);
console.log(
  `| 20,000 draws at 1080p | held in ${held.toFixed(0)} s | the tree scrolls at ${median(times).toFixed(0)} ms a frame, and ${slowest} at worst |`,
);
await browser.close();
stopAll();
