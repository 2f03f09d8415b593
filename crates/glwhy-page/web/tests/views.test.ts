// What the page shows of a held frame.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { choose, clickAt, paintedAt, pointAt, press, see, showTab } from "./support/browser";
import { compileStage, inspect, scratch, stageLine, until } from "./support/programs";
import { pageOf, pageOfFile } from "./support/suite";

const stage = compileStage();

async function held(options?: BrowserContextOptions) {
  const run = inspect(["--hold", "5", "--hold", "12", stage]);
  const page = await pageOf(run, options);
  await see(page, "Click on what looks wrong");
  return { run, page };
}

async function seePainted(page: Page, x: number, y: number, colour: string) {
  await until(`${x},${y} is painted ${colour}`, async () => (await paintedAt(page, x, y)) === colour);
}

async function seeValue(page: Page, x: number, y: number, value: string) {
  await pointAt(page, x, y);
  await see(page, value, "output");
}

test("a click gives the shader's values, and the lines that set its inputs", async () => {
  const { page } = await held();
  await seeValue(page, 24, 40, "24,40 (1, 0, 0, 1)");
  await clickAt(page, 24, 40);
  await see(page, /vec4 albedo = textureLod.*albedo \(1, 0, 0, 1\)/, ".code li");
  await see(page, /float light = .*light 4/, ".code li");
  await page.getByText("Inputs, and the lines").click();
  await see(page, new RegExp(`^tint.*set at ${stageLine("the tint")}`), ".inputs > div");
  await see(page, /culled.*wound counter-clockwise/, ".event");
});

test("each texture read is a link to its texel, with a way back", async () => {
  const { page } = await held();
  await clickAt(page, 40, 40);
  const reads: [RegExp, RegExp, string[]][] = [
    [/^pattern/, /1,0 of texture \d+ "pattern" \(0, 1, 0, 1\)/, ["0"]],
    [/^sky/, /0,0 of texture \d+ "sky" \(3, 0, 0, 1\)/, ["3"]],
    [/^cards/, /0,0 of texture \d+ "cards" \(1, 0, 0, 1\)/, ["2"]],
    [/^texture \d+ "scene" at/, /40,23 of texture \d+ "scene" \(0, 4, 0, 4\)/, []],
  ];
  for (const [link, heading, choices] of reads) {
    await press(page, link);
    await see(page, heading, ".heading");
    assert.deepEqual(
      await page.locator(".options select").evaluateAll((all: HTMLSelectElement[]) => all.map((it) => it.value)),
      choices,
    );
    await press(page, "← Back");
    await see(page, "40,40 of the window", ".heading");
  }
});

test("a draw is outlined in its target as it was then, with its stages", async () => {
  const { page } = await held();
  await choose(page, "Draws", stageLine("the triangle"), "px");
  await see(page, /✓culling.*GL_BACK: 1\d\d\d pixels left/, ".stages");
  await seeValue(page, 24, 40, "24,23 (4, 0, 0, 4)");
  await press(page, "Before");
  await seeValue(page, 24, 40, "24,23 (0, 0, 2, 1)");
  await seePainted(page, 32, 57.5, "255 216 61");
  await seePainted(page, 32, 50, "0 0 255");

  await page.getByRole("searchbox").fill("");
  await page.getByLabel("1 left nothing").check();
  assert.equal(await page.getByRole("treeitem").count(), 3);
  await page.getByRole("treeitem").filter({ hasText: "culled" }).click();
  await see(page, "culling", ".blocked");
  await see(page, /^the front faceGL_CW/, ".suspects .inputs > div");
  await seePainted(page, 32, 57.5, "255 216 61");
});

test("images are viewed by channel, level, layer, face and range, with NaN and infinity marked", async () => {
  const { page } = await held();
  await choose(page, "Textures", "scene", "scene");
  await see(page, /NaN in 2 texels.*Infinity in 3 texels/);
  await seePainted(page, 1, 63, "255 0 255");
  await seePainted(page, 3, 63, "0 255 255");
  await page.getByLabel("Shown as white").fill("8");
  await page.keyboard.press("Enter");
  await seePainted(page, 24, 40, "128 0 0");

  await choose(page, "Textures", "depths", "depths");
  await seeValue(page, 24, 40, "24,23 0.5");
  await choose(page, "Textures", "pattern", "pattern");
  await seePainted(page, 1, 0, "255 255 0");
  await page.getByRole("button", { name: "A", exact: true }).click();
  await seePainted(page, 1, 0, "51 51 51");
  await page.getByLabel("Level").selectOption("1");
  await see(page, "1 × 1", ".viewer h2");
  await seeValue(page, 0, 0, "(0.2, 0.4, 0.6, 1)");

  for (const [name, choice, value] of [
    ["sky", "Face", "(1, 0, 0, 1)"],
    ["cards", "Layer", "(0, 0, 0, 1)"],
  ] as const) {
    await choose(page, "Textures", name, name);
    await page.getByLabel(choice).selectOption("1");
    await seeValue(page, 0, 0, value);
  }
});

test("zooming keeps the texel under the cursor, and dragging moves the picture", async () => {
  const { page } = await held();
  await seeValue(page, 10, 20, "10,20");
  const before = await page.innerText(".zoom");
  await page.mouse.wheel(0, -300);
  await until("it zooms", async () => (await page.innerText(".zoom")) !== before);
  await page.mouse.down();
  await page.mouse.move(400, 500, { steps: 3 });
  await page.mouse.up();
  await see(page, "Click on what looks wrong");
  await page.mouse.click(400, 500);
  await see(page, "10,20 of the window", ".heading");
});

test("a saved file has the comparison and the answers so far, and needs no glwhy", async () => {
  const { run, page } = await held();
  await press(page, "Resume");
  await see(page, "Frame 12 is held");
  await clickAt(page, 24, 40);
  await see(page, "albedo (0.5, 0, 0, 1)");
  await showTab(page, "Compare");
  await see(page, new RegExp(`${stageLine("the tint")}.*tint`), "article");
  const path = join(scratch, "saved.html");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  await download.saveAs(path);
  run.pressCtrlC();
  await run.ended();

  const saved = await pageOfFile(path);
  await see(saved, /tint.*0\.5/, "article h3");
  await showTab(saved, "Pixel");
  await see(saved, "albedo (0.5, 0, 0, 1)");
  await seeValue(saved, 40, 40, "(0, 1, 0, 1)");
  await clickAt(saved, 40, 40);
  await see(saved, "This frame is not held");
  await choose(saved, "Draws", "", "culled");
  await see(saved, "<img src=x", "h3");
  assert.deepEqual([await saved.title(), await saved.locator("img").count()], [`glwhy: ${stage}`, 0]);
});

test("it works by keyboard alone, in a narrow dark window", async () => {
  const { page } = await held({ viewport: { width: 640, height: 680 }, colorScheme: "dark" });
  const tabTo = (selector: string) =>
    until(`Tab reaches ${selector}`, async () => {
      await page.keyboard.press("Tab");
      return (await page.locator(`${selector}:focus`).count()) > 0;
    });
  const type = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator("canvas:focus").waitFor();
  await type("Shift+ArrowLeft", "Shift+ArrowDown", "ArrowRight", "Enter");
  await see(page, "23,41 of the window", ".heading");
  await tabTo("button.lookup");
  await type("Enter");
  await see(page, '"pattern"', ".heading");
  await type("Backspace");
  await see(page, "23,41 of the window", ".heading");
  await tabTo("[role=tab]");
  await type("ArrowRight");
  await tabTo("[role=tree]");
  await type("End");
  await see(page, "after event 6", ".viewer h2");
  await type("Home", "ArrowLeft");
  await until("the pass closes", async () => (await page.getByRole("treeitem").count()) === 3);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 640);
});
