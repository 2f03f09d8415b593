// Sentences from glwhy.

import type { Answer } from "../source";
import { sentence } from "../text";

/** Text in which backticks mark code. */
export function Prose({ text }: { text: string }) {
  const pieces = text.split("`");
  if (pieces.length % 2 === 0) return <>{text}</>;
  return <>{pieces.map((piece, at) => (at % 2 === 1 ? <code key={at}>{piece}</code> : piece))}</>;
}

export function Notes({ notes }: { notes: string[] }) {
  return (
    <>
      {notes.map((note, at) => (
        <p key={at} class="remark">
          <Prose text={sentence(note)} />
        </p>
      ))}
    </>
  );
}

/** Stands in for an answer that has not come, or will not. */
export function Unanswered({ answer, work }: { answer: Answer<unknown>; work: string }) {
  if (answer.isWaiting)
    return (
      <p class="waiting" role="status">
        {work}…
      </p>
    );
  return answer.refusal ? (
    <p class="remark" role="status">
      No answer: {answer.refusal}.
    </p>
  ) : null;
}
