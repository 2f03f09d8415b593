// What is amiss in the frame as a whole, which no one pixel may show.

import { useMemo } from "preact/hooks";
import { passes } from "../draws/tree";
import { toEvent } from "../images/image";
import type { Overview, Run } from "../model";
import { Prose } from "../parts/Prose";
import { follow } from "../route";
import { faultsOf } from "../selections";
import { counted, sentence } from "../text";

const MOST_LEADS = 2;

/** The passes whose draws all left nothing, each with those draws. */
function emptyPasses(overview: Overview): [title: string, draws: number[]][] {
  const drawsIn = (events: number[]) => events.filter((it) => overview.events[it]?.kind === "draw");
  const all = passes(overview).map(({ title, events }): [string, number[]] => [title, drawsIn(events)]);
  return all.filter(([, draws]) => draws.length > 1 && draws.every((it) => overview.events[it]?.why_nothing));
}

export function Leads({ run, overview }: { run: Run | null; overview: Overview | undefined }) {
  const empty = useMemo(() => (overview ? emptyPasses(overview) : []), [overview]);
  const faults = faultsOf(run);
  if (faults.length + empty.length === 0) return null;
  return (
    <div class="leads">
      {faults.slice(0, MOST_LEADS).map(({ severity, message }) => (
        <button key={message} type="button" class={`link ${severity}`} onClick={() => follow({ tab: "findings" })}>
          <b>{sentence(severity)}:</b> <Prose text={message} />
        </button>
      ))}
      {overview &&
        empty.slice(0, MOST_LEADS).map(([title, draws]) => (
          <button
            key={draws[0]}
            type="button"
            class="link note"
            onClick={() => follow(toEvent(overview, draws[0] ?? 0))}
          >
            <b>Empty pass:</b> all {counted(draws.length, "draw")} into {title} left nothing
          </button>
        ))}
    </div>
  );
}
