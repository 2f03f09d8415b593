// What each file of tests shares: one browser, and a clean slate for each test.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { complaints, launch, open } from "./browser";
import { type Process, stopAll } from "./programs";

const browser = await launch();

afterEach(async () => {
  await Promise.all(browser.contexts().map((it) => it.close()));
  stopAll();
  assert.deepEqual(complaints.splice(0), []);
});
after(() => browser.close());

export async function pageOf(run: Process, options?: BrowserContextOptions): Promise<Page> {
  return open(browser, await run.address(), options);
}

export function pageOfFile(path: string, options?: BrowserContextOptions): Promise<Page> {
  return open(browser, `file://${path}`, options);
}
