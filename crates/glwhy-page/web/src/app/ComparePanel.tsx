// What changed since a frame that was right.

import { Differences } from "../findings/Differences";
import type { Comparison, Frame } from "../model";
import { Unanswered } from "../parts/Prose";
import { change } from "../route";
import { useAnswer } from "../source";
import { frameTitle, hasCapture } from "./frames";

export function ComparePanel({ frame, frames, good }: { frame: Frame; frames: Frame[]; good: number | undefined }) {
  const others = frames.filter((it) => it !== frame && hasCapture(it));
  const chosen = others.find((it) => it.id === good) ?? others.findLast((it) => it.id < frame.id);
  const answer = useAnswer<Comparison>(chosen && `${frame.id}/compare/${chosen.id}`);
  if (others.length === 0) {
    return (
      <div class="empty">
        <h3>There is no other frame yet</h3>
        <p>
          Hold one frame while the picture is right, and another once it has gone wrong. glwhy then names what changed,
          and the line that changed it.
        </p>
      </div>
    );
  }
  return (
    <div class="scroll flow">
      <label>
        The frame that is right:{" "}
        <select
          value={chosen?.id ?? ""}
          onChange={(event) => change({ good: Number(event.currentTarget.value) }, true)}
        >
          {!chosen && <option value="">Choose one</option>}
          {others.map((it) => (
            <option key={it.id} value={it.id}>
              {frameTitle(it)}
            </option>
          ))}
        </select>
      </label>
      {answer.value && <Differences comparison={answer.value} />}
      <Unanswered answer={answer} work="Comparing" />
    </div>
  );
}
