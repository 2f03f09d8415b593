// The top of the page: the command, the controls, and the frames to choose from.

import { useState } from "preact/hooks";
import type { Frame, State } from "../model";
import { currentRoute, go } from "../route";
import { save } from "../save";
import type { News } from "../source";
import { counted } from "../text";
import { Controls } from "./Controls";
import { frameTitle } from "./frames";

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest", inline: "nearest" });

function Frames({ state, shown }: { state: State; shown: Frame | undefined }) {
  const choice = (frame: Frame | undefined, title: string) => (
    <button
      key={frame?.id ?? 0}
      type="button"
      ref={frame === shown ? reveal : undefined}
      aria-current={frame === shown}
      onClick={() =>
        go({
          frame: frame?.id,
          tab: frame && currentRoute().tab,
          pixel: state.live ? undefined : frame?.pixels[0]?.query,
        })
      }
    >
      {title}
    </button>
  );
  return (
    <nav aria-label="Frames">
      {choice(undefined, state.live ? "Live" : "Findings")}
      {!!state.live?.dropped && (
        <span class="quiet small">{counted(state.live.dropped, "frame")} dropped to make room</span>
      )}
      {state.frames.map((it) => choice(it, frameTitle(it)))}
    </nav>
  );
}

export function Header({ state, run, isConnected, shown }: News & { state: State; shown: Frame | undefined }) {
  const [isSaving, setSaving] = useState(false);
  const onSave = () => {
    setSaving(true);
    save(state, run, shown)
      .catch((error) => alert(`The page could not be saved: ${error}`))
      .finally(() => setSaving(false));
  };
  return (
    <header>
      <h1>
        glwhy <code title={state.title}>{state.title.replace(/^\S*\//, "")}</code>
      </h1>
      {state.frames.length > 0 && <Frames state={state} shown={shown} />}
      {state.live ? (
        <div class="controls">
          <Controls state={state} live={state.live} isConnected={isConnected} />
          <button type="button" disabled={isSaving} title="One HTML file, with the answers so far" onClick={onSave}>
            {isSaving ? "Saving…" : "Save"}
          </button>
        </div>
      ) : (
        <span class="quiet small">Written by glwhy {state.version}</span>
      )}
    </header>
  );
}
