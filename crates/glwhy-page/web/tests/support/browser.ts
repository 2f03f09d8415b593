// Drives the page in Chromium.

import { execFileSync } from "node:child_process";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

const OFFLINE = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
/** Around the picture, as in `Canvas.tsx`. */
const MARGIN = 12;

/** What went wrong in any page: exceptions, breaches of the policy, and requests to anywhere else. */
export const complaints: string[] = [];

export function launch(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: OFFLINE });
}

export async function open(browser: Browser, address: string, options: BrowserContextOptions = {}): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 700 }, ...options });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => complaints.push(String(error.stack)));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && complaints.push(message.text()),
  );
  page.on(
    "request",
    (request) =>
      /^(data|blob):/.test(request.url()) || request.url().startsWith(address) || complaints.push(request.url()),
  );
  await page.goto(address);
  return page;
}

/** Waits until the page shows this, in one element. */
export async function see(page: Page, text: string | RegExp, within = "#page"): Promise<void> {
  await page
    .locator(within)
    .filter({ hasText: text })
    .filter({ visible: true })
    .first()
    .waitFor()
    .catch(async () => {
      throw new Error(`the page never showed ${text} in ${within}:\n${await page.innerText("body")}`);
    });
}

export async function press(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name }).first().click();
}

export async function showTab(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name }).click();
}

/** Searches the list of a tab, and chooses the row that has this text. */
export async function choose(page: Page, tab: string, search: string, row: string | RegExp): Promise<void> {
  await showTab(page, tab);
  await page.getByRole("searchbox").fill(search);
  await page.getByRole("treeitem").filter({ hasText: row }).last().click();
}

/** Where a texel is on the screen, counted from the top left of a picture that is not zoomed. */
async function onScreen(page: Page, x: number, y: number): Promise<[number, number]> {
  await page.locator(".viewer[aria-busy=false]").waitFor();
  const [width = 1, height = 1] = (await page.innerText(".viewer h2 small")).match(/\d+/g)?.map(Number) ?? [];
  const box = (await page.locator("canvas").boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const scale = Math.min((box.width - 2 * MARGIN) / width, (box.height - 2 * MARGIN) / height);
  return [
    box.x + box.width / 2 + (x + 0.5 - width / 2) * scale,
    box.y + box.height / 2 + (y + 0.5 - height / 2) * scale,
  ];
}

export async function pointAt(page: Page, x: number, y: number): Promise<void> {
  await page.mouse.move(...(await onScreen(page, x, y)));
}

export async function clickAt(page: Page, x: number, y: number): Promise<void> {
  await page.mouse.click(...(await onScreen(page, x, y)));
}

/** The red, green and blue that the viewer has painted there. */
export async function paintedAt(page: Page, x: number, y: number): Promise<string> {
  return page.locator("canvas").evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      return (
        canvas
          .getContext("2d")
          ?.getImageData(x - left, y - top, 1, 1)
          .data.slice(0, 3)
          .join(" ") ?? ""
      );
    },
    await onScreen(page, x, y),
  );
}
