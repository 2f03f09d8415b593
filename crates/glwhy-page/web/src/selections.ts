// Parts of glwhy's answers that several views need.

import type { Card, Input, Overview, Run } from "./model";

export function inputsAt(overview: Overview, indices: number[] = []): Input[] {
  return indices.flatMap((it) => overview.inputs[it] ?? []);
}

/** The errors and warnings. */
export function faultsOf(run: Run | null): Card[] {
  return run?.cards.filter((it) => it.severity !== "note") ?? [];
}
