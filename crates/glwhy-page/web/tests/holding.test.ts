// Holding a frame, and never leaving the program stuck.

import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { choose, clickAt, press, see, showTab } from "./support/browser";
import { compileStage, drawing, inspect, Process, stageLine, until } from "./support/programs";
import { pageOf } from "./support/suite";

const stage = compileStage();
const WIDE_SURFACE = "eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 96, EGL_HEIGHT, 64, EGL_NONE})";
const MAKE_CURRENT = "eglMakeCurrent(display, surface, surface, context);";

async function held(words: string[], frame = 5) {
  const run = inspect(["--hold", String(frame), ...words]);
  const page = await pageOf(run);
  await see(page, `Frame ${frame} is held`);
  return { run, page };
}

test("a key holds the next frame, and others step and resume", async () => {
  const run = inspect([stage]);
  const page = await pageOf(run);
  await see(page, /Frame \d\d/, ".viewer h2");
  assert.equal(await page.locator(".live img").evaluate((it: HTMLImageElement) => it.naturalWidth), 64);
  await page.keyboard.press("h");
  await see(page, "Click on what looks wrong");
  const number = Number((await page.innerText(".status")).match(/\d+/)?.[0]);
  await sleep(300);
  assert.equal(run.frames(), number - 1);
  await page.keyboard.press("n");
  await see(page, `Frame ${number + 1} is held`);
  await until("the frame before is shown", () => run.frames() === number);
  await page.keyboard.press("r");
  await run.goesOn();
  await see(page, "Live", "[aria-current=true]");
});

test("a countdown lets the program run first, and can be cancelled", async () => {
  const run = inspect([stage]);
  const page = await pageOf(run);
  await press(page, "In 5 s");
  await press(page, "Cancel");
  await press(page, "In 5 s");
  await see(page, "Holding in 4");
  await run.goesOn();
  await see(page, /Frame \d+ is held/);
});

test("the program prints and ends as it does alone, whatever is asked", async () => {
  const alone = new Process(stage, ["frames=12"]);
  const { run, page } = await held([stage, "frames=12"]);
  await clickAt(page, 24, 40);
  await see(page, "It comes from");
  await choose(page, "Draws", "", "culled");
  await see(page, "0 pixels left");
  await choose(page, "Textures", "sky", "sky");
  await clickAt(page, 0, 0);
  await see(page, "(0, 0, 0, 1)", ".heading");
  await press(page, "Resume");
  await see(page, "The program has ended");
  await page.close();
  assert.deepEqual([await run.ended(), run.stdout], [await alone.ended(), alone.stdout]);
});

test("--break holds the frame after its finding, and shows that", async () => {
  const page = await pageOf(inspect(["--break", "error", stage, "fault"]));
  await see(page, "Frame 13 is held by --break");
  await see(page, stageLine("the fault"), "article");
});

test("a program that draws on demand is held in the next frame that it draws", async () => {
  const run = inspect([stage, "demand"]);
  const page = await pageOf(run);
  run.child.stdin.write("\n");
  await see(page, "Frame 1", ".viewer h2");
  await press(page, "Hold frame");
  await see(page, "If the program draws only on demand");
  run.child.stdin.write("\n");
  await see(page, "Frame 2 is held");
});

test("a program that never swaps is held at each read-back that is named", async () => {
  const round = "glClear(GL_COLOR_BUFFER_BIT); glDrawArrays(GL_TRIANGLES, 0, 3); print_centre();";
  const program = drawing("CORE_33", `render_target(SIZE, SIZE), use_plain(); ${round.repeat(3)}`);
  const { run, page } = await held(["--hold", "3", "--hold", "9", program], 1);
  await clickAt(page, 32, 32);
  await see(page, "colour (1, 0.5, 0, 1)");
  await press(page, "Resume");
  await see(page, "Frame 3 is held");
  await showTab(page, "Draws");
  await see(page, /^1 draw$/, "h3");
  await press(page, "Resume");
  await until("it says so", () => run.stderr.includes("--hold 9: no window has shown that many frames"));
  assert.equal(run.stdout, "centre 255 128 0\n".repeat(3));
});

test("--break holds a program's only frame, and of two windows the one with the finding", async () => {
  const frame = "glClear(GL_COLOR_BUFFER_BIT); glDrawArrays(GL_TRIANGLES, 0, 3);";
  const once = drawing("CORE_33", `use_plain(); ${frame} glLineWidth(-1); present();`);
  await see(await pageOf(inspect(["--break", "error", once])), "Frame 1 is held by --break");
  const two = drawing(
    "CORE_33",
    `use_plain(); const EGLSurface first = surface, second = ${WIDE_SURFACE};
    for (int at = 0; ; at++) { surface = at % 2 ? second : first; ${MAKE_CURRENT} ${frame} if (at == 9) glLineWidth(-1); present(); }`,
  );
  const page = await pageOf(inspect(["--break", "error", two]));
  await see(page, "held by --break");
  await see(page, "96 × 64", ".viewer h2");
});

test("the page moves on to the window that replaces one which was held", async () => {
  const program = drawing(
    "CORE_33",
    `use_plain(); for (int at = 0; ; at++, usleep(10000)) {
    if (at == 9) { surface = ${WIDE_SURFACE}; ${MAKE_CURRENT} } glDrawArrays(GL_TRIANGLES, 0, 3); present(); }`,
  );
  const { page } = await held([program]);
  await press(page, "Resume");
  await see(page, "96 × 64", ".viewer h2");
  await press(page, "Hold frame");
  await see(page, /Frame \d\d+ is held/);
});

test("the page hears of the end while nobody reads standard error", async () => {
  const run = inspect([
    "sh",
    "-c",
    `${stage} fault demand; head -c 1000000 /dev/zero >&2 & ${stage} fault frames=20; kill $!`,
  ]);
  const page = await pageOf(run);
  run.child.stderr.pause();
  run.child.stdin.end();
  await see(page, "The program has ended");
});

test("the program goes on once the last page has closed, and not before", async () => {
  const { run, page } = await held([stage]);
  const second = await pageOf(run);
  await see(second, "Frame 5 is held");
  await page.close();
  await sleep(4000);
  assert.equal(run.frames(), 4);
  await second.close();
  await run.goesOn();
});

test("the program goes on when glwhy is killed", async () => {
  const { run } = await held([stage]);
  run.child.kill("SIGKILL");
  await run.goesOn();
});

test("Ctrl-C ends a held program, also one that handles it", async () => {
  for (const [words, status, isPolite] of [
    [[], 130, false],
    [["patient"], 0, true],
  ] as const) {
    const { run, page } = await held([stage, ...words]);
    run.pressCtrlC();
    assert.deepEqual([await run.ended(), run.stdout.endsWith("goodbye\n")], [status, isPolite]);
    await see(page, isPolite ? "The program has ended" : "The program died of SIGINT");
  }
});

test("--seconds ends a held program", async () => {
  assert.equal(await inspect(["--hold", "2", "--seconds", "1", stage]).ended(), 0);
});

test("after a crash the page says so, and a reload loses nothing", async () => {
  const { run, page } = await held([stage, "crash"]);
  await clickAt(page, 24, 40);
  await see(page, "It comes from");
  await page.reload();
  await see(page, "24,40 of the window");
  await press(page, "Resume");
  await see(page, "The program died of SIGABRT");
  await page.reload();
  await press(page, "Frame 5");
  await press(page, "24,40 of the window");
  await see(page, "albedo");
  await clickAt(page, 1, 1);
  await see(page, "This frame is not held");
  await showTab(page, "Draws");
  await see(page, "3 draws, of which 1 left nothing");
  run.pressCtrlC();
  assert.equal(await run.ended(), 134);
});

test("the user chooses among windows and processes", async () => {
  const run = inspect(["sh", "-c", `${stage} >/dev/null & ${stage} two`]);
  const page = await pageOf(run);
  const options = page.getByLabel("Window", { exact: true }).locator("option");
  await until("all three are listed", async () => (await options.count()) === 3);
  await page
    .getByLabel("Window", { exact: true })
    .selectOption({ label: await options.filter({ hasText: "96 x 64" }).innerText() });
  await see(page, "96 × 64", ".viewer h2");
  await press(page, "Hold frame");
  await see(page, /is held/);
  await clickAt(page, 80, 30);
  await see(page, "80,30 of the window (0, 1, 0, 1)");
});
