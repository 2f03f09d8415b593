// What the program is doing, and the buttons that hold it and let it go.

import { useKey } from "../keys";
import type { Live, State } from "../model";
import { control } from "../source";
import { sentence } from "../text";

const COUNTDOWN_SECONDS = 5;

function status({ frames }: State, { phase, work }: Live, isConnected: boolean): [tone: string, words: string] {
  if (phase.name === "ended") return [phase.is_crash ? "error" : "over", `The program ${phase.how}`];
  if (!isConnected) return ["over", "glwhy is no longer running"];
  if (phase.name === "counting") return ["busy", `Holding in ${phase.seconds}…`];
  if (work) return ["busy", `${sentence(work)}…`];
  if (phase.name !== "held")
    return phase.name === "holding" ? ["busy", "Holding the next frame…"] : ["good", "Running"];
  const frame = frames.find((it) => it.id === phase.frame);
  return ["note", `Frame ${frame?.number} is held${frame?.trigger === "break" ? " by --break" : ""}`];
}

function Button({
  name,
  hotKey,
  action,
  isMain,
}: {
  name: string;
  hotKey: string;
  action: () => void;
  isMain?: boolean;
}) {
  useKey(hotKey, action);
  return (
    <button type="button" class={isMain ? "main" : undefined} aria-keyshortcuts={hotKey} onClick={action}>
      {name}
      <kbd aria-hidden>{hotKey.toUpperCase()}</kbd>
    </button>
  );
}

const hold = () => control({ name: "hold", seconds: 0 });
const holdLater = () => control({ name: "hold", seconds: COUNTDOWN_SECONDS });
const resume = () => control({ name: "resume" });

export function Controls({ state, live, isConnected }: { state: State; live: Live; isConnected: boolean }) {
  const [tone, words] = status(state, live, isConnected);
  const phase = isConnected ? live.phase.name : "ended";
  return (
    <>
      <p class={`status ${tone}`} role="status">
        {words}
      </p>
      {phase === "running" && (
        <>
          <Button name="Hold frame" hotKey="h" action={hold} isMain />
          <Button name={`In ${COUNTDOWN_SECONDS} s`} hotKey="t" action={holdLater} />
        </>
      )}
      {phase === "held" && (
        <>
          <Button name="Resume" hotKey="r" action={resume} isMain />
          <Button name="Next frame" hotKey="n" action={hold} />
        </>
      )}
      {(phase === "counting" || phase === "holding") && <Button name="Cancel" hotKey="r" action={resume} />}
    </>
  );
}
