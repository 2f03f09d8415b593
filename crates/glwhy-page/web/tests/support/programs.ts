// Builds programs, and runs them under glwhy.

import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const ROOT = resolve("../../..");
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const STAGE = resolve("tests/programs/stage.c");

export const GLWHY = process.env.GLWHY ?? join(TARGET, "release/glwhy");
export const CLI_TESTS = join(ROOT, "crates/glwhy-cli/tests");
export const BENCH_PROGRAMS = join(ROOT, "benches/programs");
/** An outside test set, which may lie beside the checkout. */
export const ENGINE = resolve(ROOT, "../shared/engine");
export const HAS_ENGINE = existsSync(ENGINE);

export const scratch = mkdtempSync(join(tmpdir(), "glwhy-page-"));
const started = new Set<ChildProcessWithoutNullStreams>();
process.on("exit", () => {
  stopAll();
  rmSync(scratch, { recursive: true, force: true });
});

/** Ends each process that was started here, with all that it has started. */
export function stopAll(): void {
  for (const { pid } of started) {
    try {
      if (pid) process.kill(-pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
  started.clear();
}

/** Waits until `test` gives something. */
export async function until<T>(what: string, test: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + 60_000; Date.now() < end; await sleep(20)) {
    const result = await test();
    if (result) return result;
  }
  assert.fail(`gave up waiting until ${what}`);
}

export function compile(source: string, flags: string[] = []): string {
  const program = join(mkdtempSync(join(scratch, "program-")), "app");
  execFileSync("gcc", [
    "-g",
    ...flags,
    "-I",
    join(CLI_TESTS, "programs"),
    source,
    "-o",
    program,
    "-lEGL",
    "-lGL",
    "-lm",
  ]);
  return program;
}

/** A program that starts a context, gives it the triangle of `example.h`, and then runs these statements. */
export function drawing(api: string, statements: string): string {
  const source = join(mkdtempSync(join(scratch, "source-")), "main.c");
  writeFileSync(
    source,
    `#include "example.h"\n#include <unistd.h>\nint main(void) { start(${api}); triangle(); ${statements} }`,
  );
  return compile(source);
}

export const compileStage = () => compile(STAGE);

/** `stage.c:12`, for the line that ends with this comment. */
export function stageLine(comment: string): string {
  const index = readFileSync(STAGE, "utf8")
    .split("\n")
    .findIndex((line) => line.endsWith(`// ${comment}`));
  assert.notEqual(index, -1, comment);
  return `stage.c:${index + 1}`;
}

export function buildEngine(): string {
  const folder = join(TARGET, "engine");
  execFileSync("cmake", ["-S", ENGINE, "-B", folder]);
  execFileSync("cmake", ["--build", folder, "-j2"]);
  return join(folder, "engine");
}

export class Process {
  stdout = "";
  stderr = "";
  /** As a shell gives it. */
  status: number | string | undefined;
  readonly child: ChildProcessWithoutNullStreams;

  /** It gets a process group of its own, as a job in a terminal does. */
  constructor(program: string, words: string[], environment: Record<string, string> = {}, folder = scratch) {
    const env = { ...process.env, XDG_CACHE_HOME: join(TARGET, "tmp"), ...environment };
    this.child = spawn(program, words, { env, cwd: folder, detached: true });
    started.add(this.child);
    this.child.stdout.on("data", (text) => {
      this.stdout += text;
    });
    this.child.stderr.on("data", (text) => {
      this.stderr += text;
    });
    this.child.on("close", (code, signal) => {
      this.status = code ?? signal ?? undefined;
    });
  }

  async ended(): Promise<number | string | undefined> {
    await until(`it ends:\n${this.stderr}`, () => this.status !== undefined);
    return this.status;
  }

  address(): Promise<string> {
    return until("glwhy prints its address", () => this.stderr.match(/http:\/\/127\.0\.0\.1:\d+\/\w+\//)?.[0]);
  }

  /** The last frame that `stage.c` has shown. */
  frames(): number {
    return Number([...this.stdout.matchAll(/frame (\d+)\n/g)].at(-1)?.[1] ?? 0);
  }

  /** Waits until it has shown three more. */
  async goesOn(): Promise<void> {
    const before = this.frames();
    await until("the program goes on", () => this.frames() > before + 2);
  }

  pressCtrlC(): void {
    process.kill(-(this.child.pid ?? Number.NaN), "SIGINT");
  }
}

/** `glwhy --inspect --no-browser`, and then these words. */
export function inspect(words: string[], environment?: Record<string, string>, folder?: string): Process {
  return new Process(GLWHY, ["--inspect", "--no-browser", ...words], environment, folder);
}

/** Starts an X server, and gives its `DISPLAY`. It ends with this process. */
export async function startDisplay(): Promise<string> {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x1024x24", "-noreset", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  // The line's end comes in a write of its own, and the server exits if that fails.
  const number = await new Promise((done) => createInterface(server.stdout).once("line", done));
  server.stdout.destroy();
  server.unref();
  return `:${number}`;
}
