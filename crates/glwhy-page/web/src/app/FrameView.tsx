// One frame: its picture, and the panels that explain it.

import { useEffect, useRef } from "preact/hooks";
import { DrawsPanel } from "../draws/DrawsPanel";
import { Findings } from "../findings/Findings";
import { imageOf, toEvent } from "../images/image";
import { useKey } from "../keys";
import type { Frame, Overview, Run, State } from "../model";
import { Unanswered } from "../parts/Prose";
import { PixelPanel } from "../pixel/PixelPanel";
import { change, go, type Route, routeOf, TABS, type Tab } from "../route";
import { faultsOf } from "../selections";
import { ask, useAnswer } from "../source";
import { sentence } from "../text";
import { Viewer } from "../viewer/Viewer";
import { ComparePanel } from "./ComparePanel";
import { hasCapture } from "./frames";
import { TexturesPanel } from "./TexturesPanel";

interface TabsProps {
  tabs: readonly Tab[];
  chosen: Tab;
  run: Run | null;
  routeTo: (tab: Tab) => Route;
}

function Tabs({ tabs, chosen, run, routeTo }: TabsProps) {
  const faults = faultsOf(run);
  const gravest = faults.some((it) => it.severity === "error") ? "error" : "warning";
  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step === undefined || event.altKey) return;
    const tab = tabs.at((tabs.indexOf(chosen) + step) % tabs.length) ?? chosen;
    change(routeTo(tab), true);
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
          onClick={() => change(routeTo(tab))}
        >
          {sentence(tab)}
          {tab === "findings" && faults.length > 0 && <span class={`count ${gravest}`}>{faults.length}</span>}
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
  // The page keeps the answers about pixels, also those from another tab or from before a reload, in case glwhy goes away.
  useEffect(() => {
    for (const { query } of frame.pixels) ask(query).catch(() => {});
  }, [frame.pixels.length]);
  const lastPixel = useRef<Route>({});
  if (route.pixel)
    lastPixel.current = {
      image: route.image,
      before: route.before,
      at: route.at,
      pixel: route.pixel,
      texel: route.texel,
    };

  /** A tab comes back with the picture that it had. */
  function routeTo(tab: Tab): Route {
    if (tab === "draws" && overview && route.event !== undefined) return toEvent(overview, route.event);
    return tab === "pixel" && !image?.of ? { ...lastPixel.current, tab } : { tab };
  }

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
          <Tabs tabs={tabs} chosen={tab} run={run} routeTo={routeTo} />
          {goBack && (
            <button type="button" title="Back to where the link was (Backspace)" onClick={goBack}>
              ← Back
            </button>
          )}
        </div>
        <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
          {tab === "pixel" && (
            <PixelPanel run={run} frame={frame} overview={overview} image={image} route={route} isHeld={isHeld} />
          )}
          {tab === "draws" && overview && <DrawsPanel frame={frame.id} overview={overview} route={route} />}
          {tab === "textures" && overview && <TexturesPanel frame={frame.id} overview={overview} image={image} />}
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
