// The server's guards.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { type IncomingHttpHeaders, request } from "node:http";
import { join } from "node:path";
import test, { afterEach } from "node:test";
import { compileStage, GLWHY, inspect, Process, scratch, stopAll, until } from "./support/programs";

const stage = compileStage();
const JSON_TYPE = { "content-type": "application/json" };
afterEach(stopAll);

/** The path is sent as it is given. With a body, it is a POST. */
function send(port: string, path: string, headers: Record<string, string> = {}, body?: string) {
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; text: string }>((done, fail) => {
    const options = {
      host: "127.0.0.1",
      port,
      path,
      headers,
      method: body === undefined ? "GET" : "POST",
      agent: false,
    };
    request(options, async (response) =>
      done({ status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") }),
    )
      .on("error", fail)
      .end(body);
  });
}

async function serve() {
  const run = inspect([stage]);
  const { port, pathname } = new URL(await run.address());
  const status = async (path: string, headers?: Record<string, string>, body?: string) =>
    (await send(port, path, headers, body)).status;
  return { run, port, home: pathname, status };
}

test("it listens on 127.0.0.1 only, and each run has its own secret", async () => {
  const [{ port, home }, other] = [await serve(), await serve()];
  const local = (table: string) =>
    readFileSync(`/proc/net/${table}`, "utf8")
      .split("\n")
      .map((it) => it.trim().split(/\s+/));
  const hex = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = ["tcp", "tcp6"]
    .filter((it) => existsSync(`/proc/net/${it}`))
    .flatMap(local)
    .filter((it) => it[1]?.endsWith(`:${hex}`) && it[3] === "0A");
  assert.deepEqual(
    listeners.map((it) => it[1]),
    [`0100007F:${hex}`],
  );
  assert.match(home, /^\/[0-9a-f]{32}\/$/);
  assert.equal(await other.status(home), 403);
});

test("every request needs the secret", async () => {
  const { run, home, status } = await serve();
  for (const start of ["/", `${home.slice(0, -2)}/`, `${home.slice(0, -1)}0/`, `/x${home}`]) {
    for (const rest of ["", "events", "answers/1/overview"])
      assert.equal(await status(start + rest), 403, start + rest);
    assert.equal(await status(`${start}control`, JSON_TYPE, '{"name":"hold","seconds":0}'), 403);
  }
  await run.goesOn();
  assert.deepEqual([await status(home), await status(home.slice(0, -1))], [200, 303]);
});

test("a foreign Host or Origin is refused, and a tunnel's port is not", async () => {
  const { port, home, status } = await serve();
  for (const host of [
    "example.invalid",
    `localhost.example.invalid:${port}`,
    "example.invalid@localhost",
    "127.0.0.1.invalid",
  ]) {
    assert.equal(await status(home, { host }), 403, host);
  }
  for (const origin of ["http://example.invalid", "null", "http://127.0.0.1:1", `https://127.0.0.1:${port}`]) {
    assert.equal(await status(`${home}control`, { ...JSON_TYPE, origin }, '{"name":"resume"}'), 403, origin);
  }
  const tunnel = { ...JSON_TYPE, host: "localhost:9000", origin: "http://localhost:9000" };
  assert.equal(await status(`${home}control`, tunnel, '{"name":"resume"}'), 204);
});

test("it serves no file, and refuses what is too large or makes no sense", async () => {
  const { run, home, status } = await serve();
  for (const rest of [
    "../../etc/passwd",
    "answers/../../../etc/passwd",
    "answers/%2Fetc%2Fpasswd",
    "stage.c",
    "answers/1/texels/t0",
  ]) {
    assert.equal(await status(home + rest), 404, rest);
  }
  const statuses = [
    await status(`${home}answers/9/overview`),
    await status(home + "a".repeat(300)),
    await status(`${home}control`, JSON_TYPE, `{"name":"resume"}${" ".repeat(2000)}`),
    await status(`${home}control`, { "content-type": "text/plain" }, '{"name":"resume"}'),
    await status(`${home}control`, JSON_TYPE, '{"name":"hold","seconds":-1}'),
    await status(home, Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`x-${at}`, "x"]))),
  ];
  assert.deepEqual(statuses, [409, 414, 413, 415, 422, 431]);
  await run.goesOn();
});

test("a held program refuses questions about what it does not have", async () => {
  const run = inspect(["--hold", "2", stage]);
  const { port, pathname } = new URL(await run.address());
  await until("it is held", () => run.stderr.includes("frame 2 is held"));
  const most = "18446744073709551615";
  const queries = [
    `event/${most}`,
    `texels/t${most}/end`,
    "texels/x0.9.0/end",
    "texels/x0.0.9/end",
    "pixel/t9/end/0/0",
    "pixel/t2/end/65535/65535",
    "compare/7",
    "asked/0",
  ];
  for (const query of queries) assert.equal((await send(port, `${pathname}answers/1/${query}`)).status, 409, query);
  assert.equal((await send(port, `${pathname}answers/1/pixel/t0/${most}/1/1`)).status, 200);
});

test("every response has the policy", async () => {
  const { port, home } = await serve();
  for (const path of [home, "/", `${home}nothing`]) {
    const policy = String((await send(port, path)).headers["content-security-policy"]);
    assert.match(
      policy,
      /^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';.*frame-ancestors 'none'$/,
    );
  }
});

test("the browser's command line has an address that works once, and not the secret", async () => {
  const [opener, log] = [join(scratch, "xdg-open"), join(scratch, "opened")];
  writeFileSync(opener, `#!/bin/sh\necho "$1" > ${log}.new && mv ${log}.new ${log}\n`);
  chmodSync(opener, 0o755);
  const environment = { PATH: `${scratch}:${process.env.PATH}` };
  assert.equal(await inspect([stage, "frames=20"], environment).ended(), 0);
  assert.ok(!existsSync(log));

  const { port, pathname } = new URL(await new Process(GLWHY, ["--inspect", stage], environment).address());
  const opened = new URL(
    await until("the browser is started", () => (existsSync(log) ? readFileSync(log, "utf8") : "")),
  );
  assert.ok(opened.port === port && !opened.pathname.includes(pathname.slice(1, -1)));
  assert.equal((await send(port, opened.pathname)).headers.location, pathname);
  assert.equal((await send(port, opened.pathname)).status, 403);
});
