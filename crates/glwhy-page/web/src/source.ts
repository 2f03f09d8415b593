// Where the page gets what it shows: from the file that it is in, or from the server.

import { useEffect, useReducer, useState } from "preact/hooks";
import type { Contents, Control, Preview, Run, State } from "./model";
import { parse } from "./text";

/** The answers that stay in the page, so that it has them once glwhy is gone. */
const MOST_CHARACTERS = 256 << 20;

export const contents = parse<Contents | null>(document.getElementById("contents")?.textContent ?? "null");

export const answers = new Map<string, { value: unknown; size: number }>(
  Object.entries(contents?.answers ?? {}).map(([query, value]) => [query, { value, size: 0 }]),
);

function remember(query: string, json: string): void {
  answers.set(query, { value: parse(json), size: json.length });
  let total = [...answers.values()].reduce((sum, it) => sum + it.size, 0);
  for (const [oldest, { size }] of answers) {
    if (total <= MOST_CHARACTERS || oldest === query) break;
    answers.delete(oldest);
    total -= size;
  }
}

/** Puts the answer among `answers`, or throws the reason why there is none. */
export async function ask(query: string, signal?: AbortSignal): Promise<void> {
  if (answers.has(query)) return;
  if (contents) throw new Error("this file does not hold it");
  const response = await fetch(`answers/${query}`, { signal }).catch(() => {
    throw new Error("glwhy is no longer running");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  remember(query, text);
}

export interface Answer<T> {
  value?: T;
  /** Why there is none. */
  refusal?: string;
  isWaiting: boolean;
}

export function useAnswer<T>(query: string | undefined): Answer<T> {
  const [outcome, setOutcome] = useState<{ query: string; refusal?: string }>();
  const value = query === undefined ? undefined : (answers.get(query)?.value as T | undefined);
  const isMissing = query !== undefined && value === undefined;
  useEffect(() => {
    if (!isMissing) return;
    const controller = new AbortController();
    ask(query, controller.signal).then(
      () => setOutcome({ query }),
      (error: Error) => controller.signal.aborted || setOutcome({ query, refusal: error.message }),
    );
    return () => controller.abort();
  }, [query, isMissing]);
  const refusal = isMissing && outcome?.query === query ? outcome.refusal : undefined;
  return { value, refusal, isWaiting: isMissing && refusal === undefined };
}

export function control(control: Control): void {
  const headers = { "Content-Type": "application/json" };
  // A lost connection shows in the header.
  fetch("control", { method: "POST", headers, body: JSON.stringify(control) }).catch(() => {});
}

export interface News {
  state: State | null;
  run: Run | null;
  isConnected: boolean;
}

/** It changes several times a second, so only the views that show it hear of it. */
const live = { preview: null as Preview | null, listeners: new Set<() => void>() };

export function usePreview(): Preview | null {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => {
    live.listeners.add(redraw);
    redraw();
    return () => void live.listeners.delete(redraw);
  }, []);
  return live.preview;
}

/** The server holds frames only while this connection is open. */
export function useNews(): News {
  const [news, setNews] = useState<News>({
    state: contents?.state ?? null,
    run: contents?.run ?? null,
    isConnected: true,
  });
  useEffect(() => {
    if (contents) return;
    const events = new EventSource("events");
    for (const topic of ["state", "run"]) {
      events.addEventListener(topic, ({ data }) =>
        setNews((old) => ({ ...old, [topic]: parse(data), isConnected: true })),
      );
    }
    events.addEventListener("preview", ({ data }) => {
      live.preview = parse(data);
      for (const listener of live.listeners) listener();
    });
    events.addEventListener("error", () => setNews((old) => ({ ...old, isConnected: false })));
    // A page that the browser puts aside for its Back button must not keep the program waiting.
    addEventListener("pagehide", () => events.close());
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    return () => events.close();
  }, []);
  return news;
}
