// Chooses what the page shows, and follows the program as it is held and let go.

import { useEffect, useRef } from "preact/hooks";
import { Differences } from "../findings/Differences";
import { Findings } from "../findings/Findings";
import type { State } from "../model";
import { currentRoute, go, useRoute } from "../route";
import { contents, useNews } from "../source";
import { FrameView } from "./FrameView";
import { Header } from "./Header";
import { LiveView } from "./LiveView";

/** A frame that is held comes into view, and when the program runs again, so does its live picture. */
function useFollowing(state: State | null): void {
  const phase = state?.live?.phase;
  const held = state?.frames.find((it) => phase?.name === "held" && it.id === phase.frame);
  const [id, isBreak, isRunning] = [
    held?.id,
    held?.trigger === "break",
    phase?.name === "running" || phase?.name === "counting",
  ];
  const isKnown = state !== null;
  const isFirst = useRef(true);
  useEffect(() => {
    if (!isKnown) return;
    const { frame, tab } = currentRoute();
    // After a reload, the page stays where it was.
    const stays = isFirst.current && frame !== undefined;
    if (id !== undefined && !stays) go({ frame: id, tab: isBreak ? "findings" : tab });
    else if (isRunning && !stays && frame !== undefined) go({});
    isFirst.current = false;
  }, [isKnown, id, isBreak, isRunning]);
}

export function App() {
  const news = useNews();
  const route = useRoute();
  const { state, run, isConnected } = news;
  useFollowing(state);
  const phase = state?.live?.phase;
  const lead = phase?.name === "counting" ? `${phase.seconds}… ` : phase?.name === "held" ? "Held · " : "";
  useEffect(() => {
    document.title = `${lead}glwhy: ${state?.title ?? ""}`;
  }, [lead, state?.title]);
  if (!state)
    return (
      <main class="empty">{isConnected ? <p class="waiting">Connecting…</p> : "glwhy is no longer running."}</main>
    );

  const frame = state.frames.find((it) => it.id === route.frame);
  const isHeld = isConnected && phase?.name === "held" && phase.frame === frame?.id;
  return (
    <>
      <Header {...news} state={state} shown={frame} />
      {frame ? (
        <FrameView key={frame.id} state={state} run={run} frame={frame} route={route} isHeld={isHeld} />
      ) : state.live ? (
        <LiveView live={state.live} run={run} isConnected={isConnected} />
      ) : (
        <main class="scroll">
          <div class="column">
            {contents?.comparison ? <Differences comparison={contents.comparison} /> : <Findings run={run} />}
          </div>
        </main>
      )}
    </>
  );
}
