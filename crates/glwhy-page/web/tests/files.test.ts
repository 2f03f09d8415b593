// The pages that `--html` writes.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import type { BrowserContextOptions } from "playwright-core";
import { press, see, showTab } from "./support/browser";
import { CLI_TESTS, compileStage, GLWHY, Process, scratch, stageLine } from "./support/programs";
import { pageOfFile } from "./support/suite";

const HOSTILE = "<img src=x onerror=\"document.title='taken'\"></script><!-- filled in -->\u001b\u202e\\u001b`";

const stored = (name: string) => readFileSync(join(CLI_TESTS, "fixtures/version-1", name), "utf8");

async function written(words: string[], options?: BrowserContextOptions) {
  const run = new Process(GLWHY, [words[0] ?? "", "--html", "page.html", ...words.slice(1)]);
  assert.notEqual(await run.ended(), 125, run.stderr);
  return pageOfFile(join(scratch, "page.html"), options);
}

function pageOfReport(report: unknown, options?: BrowserContextOptions) {
  writeFileSync(join(scratch, "report.json"), JSON.stringify(report));
  return written(["report", "report.json"], options);
}

test("a report filters its findings, and shows their pictures and stages", async () => {
  const page = await pageOfReport(JSON.parse(stored("report.json")));
  const counts = [await page.locator("article").count()];
  for (const severity of ["note", "error"]) {
    await page.getByLabel(severity).click();
    counts.push(await page.locator("article").count());
  }
  await page.getByLabel("Rule").selectOption("all-faces-culled");
  assert.deepEqual([...counts, await page.locator("article").count()], [3, 4, 2, 1]);
  assert.deepEqual(
    await page.locator("img").evaluateAll((all: HTMLImageElement[]) => all.map((it) => it.naturalWidth)),
    [2, 2],
  );
  await see(page, "face culling", ".blocked");
});

test("markup and control codes in a report stay text, with scripts and without", async () => {
  const spoil = (key: string, value: unknown) =>
    typeof value === "string" && !["severity", "verdict", "png"].includes(key) ? value + HOSTILE : value;
  for (const javaScriptEnabled of [true, false]) {
    const page = await pageOfReport(JSON.parse(stored("report.json"), spoil), { javaScriptEnabled });
    const text = await page.innerText("body");
    assert.ok(text.includes("glViewport was given a width of -1<img src=x") && text.includes("\\u001b`"), text);
    assert.ok(!text.includes("\u001b") && !text.includes("\u202e") && (await page.title()) !== "taken");
    assert.deepEqual(
      [await page.locator("img").count(), await page.locator("script").count()],
      [javaScriptEnabled ? 2 : 0, 2],
    );
  }
});

test("a pixel and a capture have the views of a held frame, and a comparison its three pictures", async () => {
  const questions = ["--why-pixel", "24,40@12", "--capture", "5", "--capture", "12", "--json", "run.json"];
  const page = await written(["run", ...questions, compileStage(), "frames=12"]);
  await see(page, "albedo (0.5, 0, 0, 1)", ".code li");
  await see(page, "24,40", "output");
  await press(page, /"scene" at 24,23/);
  await see(page, '"scene"', ".viewer h2");
  await showTab(page, "Draws");
  await see(page, "culled", "[role=treeitem]");

  const comparison = await written(["diff", "run.json@5", "run.json@12"]);
  await see(comparison, stageLine("the tint"), "article");
  assert.equal(await comparison.locator("figure").count(), 3);
});

test("a tree of 20,000 draws makes only the rows in view", async () => {
  const report = JSON.parse(stored("captures.json"));
  const [capture] = report.captures;
  const draw = capture.events.find((it: { kind: string }) => it.kind === "draw");
  capture.events = Array.from({ length: 20_000 }, (_, at) => ({
    ...draw,
    inputs: [],
    groups: ["crowd", `walker ${at}`],
  }));
  const page = await pageOfReport({ ...report, captures: [capture], pixels: [] });
  await press(page, /^Frame/);
  await showTab(page, "Draws");
  await page.getByRole("tree").press("End");
  await see(page, "walker 19999", "[aria-selected=true]");
  assert.ok((await page.getByRole("treeitem").count()) < 100);
  await page.getByRole("searchbox").fill("walker 12345");
  await see(page, "walker 12345", "[role=treeitem]");
  assert.equal(await page.getByRole("treeitem").count(), 3);
});
