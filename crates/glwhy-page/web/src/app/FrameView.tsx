// One frame: its picture, and the panels that explain it.

import { DrawsPanel } from "../draws/DrawsPanel";
import { Findings } from "../findings/Findings";
import { imageOf } from "../images/image";
import { useKey } from "../keys";
import type { Frame, Overview, Run, State } from "../model";
import { Unanswered } from "../parts/Prose";
import { PixelPanel } from "../pixel/PixelPanel";
import { change, go, type Route, routeOf, TABS, type Tab } from "../route";
import { useAnswer } from "../source";
import { sentence } from "../text";
import { Viewer } from "../viewer/Viewer";
import { ComparePanel, hasCapture } from "./ComparePanel";
import { TexturesPanel } from "./TexturesPanel";

function Tabs({ tabs, chosen, faults }: { tabs: readonly Tab[]; chosen: Tab; faults: number }) {
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step === undefined || event.altKey) return;
    const tab = tabs.at((tabs.indexOf(chosen) + step) % tabs.length);
    change({ tab }, true);
    document.getElementById(`tab-${tab}`)?.focus();
  }
  return (
    <div role="tablist" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          type="button"
          role="tab"
          aria-selected={tab === chosen}
          tabIndex={tab === chosen ? 0 : -1}
          onClick={() => change({ tab })}
        >
          {sentence(tab)}
          {tab === "findings" && faults > 0 && <span class="count">{faults}</span>}
        </button>
      ))}
    </div>
  );
}

interface Props {
  state: State;
  run: Run | null;
  frame: Frame;
  route: Route;
  isHeld: boolean;
}

export function FrameView({ state, run, frame, route, isHeld }: Props) {
  const answer = useAnswer<Overview>(hasCapture(frame) ? `${frame.id}/overview` : undefined);
  const overview = answer.value;
  const image = overview && imageOf(overview, route.image);
  const canCompare = state.live !== null || frame.answers.some((it) => it.includes("compare"));
  const tabs = TABS.filter(
    (it) => it === "pixel" || it === "findings" || (hasCapture(frame) && (it !== "compare" || canCompare)),
  );
  const tab = tabs.find((it) => it === route.tab) ?? "pixel";
  const goBack = route.back === undefined ? undefined : () => go(routeOf(route.back ?? ""));
  useKey("backspace", goBack);
  if (answer.isWaiting || answer.refusal)
    return (
      <main class="empty">
        <Unanswered answer={answer} work="Loading the frame" />
      </main>
    );
  return (
    <main class={image ? "split" : "alone"}>
      {overview && image && (
        <Viewer key={image.id.split(".")[0]} frame={frame.id} overview={overview} image={image} route={route} />
      )}
      <section class="panel">
        <div class="bar tabs">
          <Tabs tabs={tabs} chosen={tab} faults={run?.cards.filter((it) => it.severity !== "note").length ?? 0} />
          {goBack && (
            <button type="button" title="Back to where the link was (Backspace)" onClick={goBack}>
              ← Back
            </button>
          )}
        </div>
        <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
          {tab === "pixel" && (
            <PixelPanel frame={frame} overview={overview} image={image} route={route} isHeld={isHeld} />
          )}
          {tab === "draws" && overview && <DrawsPanel frame={frame.id} overview={overview} route={route} />}
          {tab === "textures" && overview && <TexturesPanel overview={overview} image={image} />}
          {tab === "compare" && <ComparePanel frame={frame} frames={state.frames} good={route.good} />}
          {tab === "findings" && (
            <div class="scroll">
              <Findings run={run} />
            </div>
          )}
        </div>
      </section>
    </main>
  );
}
