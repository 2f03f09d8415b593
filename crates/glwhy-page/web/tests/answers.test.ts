// That what a held frame says is true, in the corners of GL. These ask the server, with no browser.

import assert from "node:assert/strict";
import test, { afterEach } from "node:test";
import { inflateSync } from "node:zlib";
import type { Course, Overview, PixelAnswer, Texels } from "../src/model";
import { compile, inspect, stopAll, until } from "./support/programs";

afterEach(stopAll);

async function held(name: string) {
  const run = inspect(["--hold", "2", compile(`tests/programs/${name}.c`)]);
  const address = await run.address();
  await until("it is held", () => run.stderr.includes("frame 2 is held"));
  async function ask<T>(query: string): Promise<T> {
    const response = await fetch(`${address}answers/1/${query}`);
    const text = await response.text();
    assert.ok(response.ok, `${query}: ${text}`);
    return JSON.parse(text);
  }
  return { run, ask, overview: await ask<Overview>("overview") };
}

function valueAt({ data, form, width }: Texels, [x, y]: [number, number]): number[] {
  const bytes = new Uint8Array(inflateSync(Buffer.from(data, "base64")));
  const numbers = form === "floats" ? new Float32Array(bytes.buffer) : Array.from(bytes, (it) => it / 255);
  return [...numbers.slice(4 * (y * width + x), 4 * (y * width + x + 1))];
}

test("each link leads to the texel that was read, whatever another context has done since", async () => {
  const { run, ask, overview } = await held("lookups");
  run.child.stdin.write("\n");
  await until("the other context has changed a texture", () => run.stdout.includes("changed"));
  const answer = await ask<PixelAnswer>(`pixel/t${overview.shown}/end/32/32`);
  const lines = answer.events.flatMap((it) => it.invocations).flatMap((it) => it.lines);
  const lookups = lines.flatMap((it) => it.values).filter((it) => it.kind === "lookup");
  assert.equal(lookups.length, 9);
  for (const { name, value, link } of lookups) {
    assert.ok(link?.at, name);
    const [read, stored] = [
      value.slice(1, -1).split(", ").map(Number),
      valueAt(await ask(`texels/${link.image}/end`), link.at),
    ];
    assert.ok(
      read.some((it) => it !== 0) && read.every((it, at) => Math.abs(it - (stored[at] ?? Number.NaN)) < 0.01),
      `${name}: ${read}, and ${stored}`,
    );
  }
});

test("a draw that left nothing is blocked at the stage that is to blame, or at none that is not", async () => {
  const { ask, overview } = await held("blocked");
  const found: Record<string, string> = {};
  for (const [number, { kind, groups }] of overview.events.entries()) {
    const { stages } = await ask<Course>(`event/${number}`);
    if (kind === "draw") found[String(groups)] = stages.find((it) => it.verdict === "blocked")?.name ?? "none";
  }
  assert.deepEqual(found, {
    plain: "none",
    "off screen": "positions",
    scissor: "scissor test",
    "discarded in the scissor box": "discard",
    stipple: "coverage and tests",
    hidden: "depth test",
    conditional: "target",
    masked: "writes",
    "no depth buffer": "none",
  });
});
