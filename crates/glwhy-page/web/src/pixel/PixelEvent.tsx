// One thing that happened to a texel, which opens to its shaders and inputs.

import { toEvent } from "../images/image";
import type { Link, Overview, PixelAnswer, PixelEvent } from "../model";
import { Fold } from "../parts/Fold";
import { Inputs } from "../parts/Inputs";
import { Swatch } from "../parts/Pictures";
import { Notes, Prose } from "../parts/Prose";
import { CallPlace } from "../parts/Source";
import { follow } from "../route";
import { sentence } from "../text";
import { Code } from "./Code";

interface Props {
  answer: PixelAnswer;
  event: PixelEvent;
  overview: Overview | undefined;
  /** Tells it from the events of other answers. */
  name: string;
  startsOpen: boolean;
  onFollow: (link: Link) => void;
}

export function DrawLink({ overview, number }: { overview: Overview | undefined; number: number }) {
  if (!overview) return null;
  return (
    <button type="button" class="link small" onClick={() => follow(toEvent(overview, number))}>
      Show its outline, stages and inputs →
    </button>
  );
}

export function PixelEventView({ answer, event, overview, name, startsOpen, onFollow }: Props) {
  const summary = (
    <>
      <span class={event.has_written ? "badge" : "badge stopped"}>{event.word}</span>
      <span>
        {sentence(event.title)}
        {event.primitive && <span class="quiet">, {event.primitive}</span>}
      </span>
      {event.result && (
        <samp>
          <Swatch parts={event.result.parts} />
          {event.result.text}
        </samp>
      )}
      {event.remark && (
        <small>
          <Prose text={sentence(event.remark)} />
        </small>
      )}
    </>
  );
  return (
    <Fold class="event" name={name} summary={summary} startsOpen={startsOpen}>
      <div class="flow">
        <div>
          <CallPlace lead="Called at" call={answer.calls[event.call]} />
          {event.stopped_at !== null && (
            <CallPlace lead="Stopped by what was set at" call={answer.calls[event.stopped_at]} />
          )}
          <DrawLink overview={overview} number={event.number} />
        </div>
        {event.copied
          .map((it) => answer.texels[it])
          .map(
            (texel) =>
              texel && (
                <button key={texel.link.texel} type="button" class="link" onClick={() => onFollow(texel.link)}>
                  Copied from {texel.target} at {texel.link.at?.join(",")} →
                </button>
              ),
          )}
        <div>
          {event.inputs.length > 0 && (
            <Fold
              class="part"
              summary="Inputs, and the lines that set them"
              name={`${name} inputs`}
              startsOpen={event.invocations.length === 0}
            >
              <Inputs inputs={event.inputs} calls={answer.calls} />
            </Fold>
          )}
          {event.invocations.map((invocation, at) => (
            <Fold
              key={at}
              name={`${name} ${at}`}
              class="part"
              summary={sentence(invocation.title)}
              startsOpen={at === event.invocations.length - 1}
            >
              <Code invocation={invocation} onFollow={onFollow} />
            </Fold>
          ))}
        </div>
        <Notes notes={event.notes} />
      </div>
    </Fold>
  );
}
