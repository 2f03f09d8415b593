// Writes the page as a file. The page does that itself, so that it still can once glwhy is gone.

import type { Contents, Frame, Run, State } from "./model";
import { currentRoute, routeText } from "./route";
import { answers, ask } from "./source";

/** The page before anything was drawn in it. */
const blank = document.documentElement.cloneNode(true) as HTMLElement;

/** A frame with those that it was compared with, or with no frame all. */
function framesToSave(state: State, shown: Frame | undefined): Frame[] {
  const isWanted = (it: Frame) => !shown || it === shown || shown.answers.includes(`${shown.id}/compare/${it.id}`);
  return state.frames.filter(isWanted);
}

export async function save(state: State, run: Run | null, shown: Frame | undefined): Promise<void> {
  const saved: Contents["answers"] = {};
  const frames = framesToSave(state, shown);
  for (const query of frames.flatMap((it) => it.answers)) {
    // Without glwhy, the file gets what this page has seen.
    await ask(query).catch(() => {});
    saved[query] = answers.get(query)?.value;
  }
  const contents: Contents = {
    state: { ...state, frames, live: null },
    run,
    answers: saved,
    route: routeText(currentRoute()),
  };
  const page = blank.cloneNode(true) as HTMLElement;
  page.querySelector("#contents")?.replaceChildren(JSON.stringify(contents).replaceAll("<", "\\u003c"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`<!doctype html>\n${page.outerHTML}\n`], { type: "text/html" }));
  link.download = shown ? `glwhy-frame-${shown.number}.html` : "glwhy-run.html";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
