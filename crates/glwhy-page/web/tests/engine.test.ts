// From the symptom of each bug in the engine to its cause, as a user would go. The engine is an outside test set.

import assert from "node:assert/strict";
import test from "node:test";
import type { Page } from "playwright-core";
import { choose, clickAt, press, see, showTab } from "./support/browser";
import { buildEngine, ENGINE, HAS_ENGINE, inspect, startDisplay } from "./support/programs";
import { pageOf } from "./support/suite";

const [engine, DISPLAY] = HAS_ENGINE ? [buildEngine(), await startDisplay()] : ["", ""];

/** Holds each of these frames in turn, and stays at the last. */
function bug(BUG: string, frames: number[], walk: (page: Page) => Promise<void>) {
  test(BUG || "no bug", { skip: !HAS_ENGINE && `${ENGINE} is not there` }, async () => {
    const page = await pageOf(
      inspect([...frames.flatMap((it) => ["--hold", String(it)]), engine], { BUG, DISPLAY }, ENGINE),
    );
    for (const frame of frames) {
      if (frame !== frames[0]) await press(page, "Resume");
      await see(page, `Frame ${frame} is held`);
    }
    await walk(page);
  });
}

async function clickFor(page: Page, x: number, y: number, cause: RegExp) {
  await clickAt(page, x, y);
  await see(page, cause, ".cause");
}

async function seeIn(page: Page, tab: string, card: RegExp) {
  await showTab(page, tab);
  await see(page, card, "article:first-of-type");
}

bug("", [50], async (page) => {
  await showTab(page, "Findings");
  await see(page, "No errors or warnings");
  assert.equal(await page.locator("article").count(), 0);
});

bug("missing_winding", [5], async (page) => {
  await clickFor(page, 128, 50, /"banner".* is culled here: it is wound clockwise/);
  await press(page, "Show its outline");
  await page.locator(".suspects summary").first().click();
  await see(page, /the indices.*Scene.cpp:32/, ".suspects");
});

bug("missing_offscreen", [5], async (page) => {
  await choose(page, "Draws", "behind", "behind the camera");
  await see(page, /^uModel.*-300.*60.*550/, ".suspects .inputs > div");
});

bug("black_mipmaps", [5], async (page) => {
  await clickFor(page, 203, 72, /^uAlbedo reads texture \d+ "marble.png".*incomplete/);
  await choose(page, "Textures", "marble", "incomplete");
  await seeIn(page, "Findings", /mipmaps-missing.*Scene.cpp:36/);
});

bug("black_material", [5], async (page) => {
  await clickFor(page, 128, 94, /^material.tint is at byte 1280 .*never written/);
  assert.doesNotMatch(await page.innerText(".panel"), /not again/);
});

bug("no_shadows", [5], async (page) => {
  await clickAt(page, 150, 110);
  await see(page, /shadow.glsl:\d+.*returns 1/, ".code li");
  await press(page, /Empty pass.*shadow map/);
  await see(page, "far plane", ".blocked");
  await see(page, /lightViewProj.*Renderer.cpp:77/, ".suspects");
  assert.doesNotMatch(await page.innerText(".suspects"), /\.viewProj/);
});

bug("frozen_shadows", [19], async (page) => {
  await clickAt(page, 150, 110);
  await press(page, /^uShadowMap/);
  await see(page, /depth writes are off.*Renderer.cpp:123/i, ".cause");
});

bug("nan_speckles", [5], (page) => clickFor(page, 111, 92, /NaN first appears.*brdf.glsl:5/));

bug("wrong_texture", [5], (page) => clickFor(page, 128, 98, /uAlbedo was set for the draw of "banner".*cloth.png/));

bug("late_nan", [505], async (page) => {
  await press(page, /^(Warning|Error):.*uModel/);
  await see(page, /uModel.*NaN/, "article");
});

bug("resize_depth", [25], async (page) => {
  await clickFor(page, 300, 100, /smallest attachment, which is only 256 x 160/);
  assert.doesNotMatch(await page.innerText(".panel"), /zero first appears/);
  await seeIn(page, "Findings", /hdr depth.*Renderer.cpp:5[45]/);
});

bug("key_cull_leak", [35], (page) => clickFor(page, 160, 170, /"ground".*GL_FRONT is culled.*Renderer.cpp:136/));

bug("reload_error", [45], (page) => seeIn(page, "Findings", /shadow.glsl:9.*sunDirection/));

bug("reload_uniforms", [39, 42], (page) => seeIn(page, "Compare", /uBloom/));
