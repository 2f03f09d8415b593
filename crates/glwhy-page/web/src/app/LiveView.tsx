// The running program: its picture, and its findings as they come.

import { Findings } from "../findings/Findings";
import type { Live, Run } from "../model";
import { pictureAddress } from "../parts/Pictures";
import { control, usePreview } from "../source";

function hint({ phase, windows }: Live, isConnected: boolean) {
  if (phase.name === "ended" || !isConnected) return "This is the last picture that was seen.";
  if (phase.name === "held") return "The program is waiting. This is its last live picture.";
  if (phase.name === "counting") return "Go back to the program now, and bring the fault into view.";
  if (phase.name === "holding")
    return "Waiting for the next frame. If the program draws only on demand, move or resize its window.";
  if (windows.length === 0) return "Waiting for the program's first frame.";
  return (
    <>
      When something looks wrong, hold the frame (<kbd>H</kbd>), and then click on it.
    </>
  );
}

function Picture({ live, isConnected }: { live: Live; isConnected: boolean }) {
  const preview = usePreview();
  const canHold = isConnected && live.phase.name === "running";
  return (
    <section class="viewer" aria-label="Live picture">
      <div class="bar">
        <h2>
          {preview ? (
            <>
              Frame {preview.frame.toLocaleString("en")}{" "}
              <small>
                {preview.width} × {preview.height}
              </small>
            </>
          ) : (
            "No frame yet"
          )}
        </h2>
        {live.windows.length > 1 && (
          <select
            aria-label="Window"
            onChange={({ currentTarget }) => {
              const chosen = live.windows[currentTarget.selectedIndex];
              if (chosen) control({ name: "choose", window: chosen.id });
            }}
          >
            {live.windows.map((it) => (
              <option key={String(it.id)} selected={it.is_chosen}>
                {it.title}
              </option>
            ))}
          </select>
        )}
      </div>
      <div class="canvas">
        {preview?.picture && (
          <button
            type="button"
            class="live"
            tabIndex={-1}
            disabled={!canHold}
            onClick={() => control({ name: "hold", seconds: 0 })}
          >
            <img src={pictureAddress(preview.picture)} alt="The program's window" />
          </button>
        )}
        {preview && !preview.picture && <p class="empty">The window's pixels cannot be read.</p>}
      </div>
      <p class="bar hint">{hint(live, isConnected)}</p>
    </section>
  );
}

export function LiveView({ live, run, isConnected }: { live: Live; run: Run | null; isConnected: boolean }) {
  return (
    <main class="split">
      <Picture live={live} isConnected={isConnected} />
      <section class="panel" aria-label="Findings">
        <div class="scroll">
          <Findings run={run} />
        </div>
      </section>
    </main>
  );
}
