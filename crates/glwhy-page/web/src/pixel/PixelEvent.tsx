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
  startsOpen: boolean;
  onFollow: (link: Link) => void;
}

export function PixelEventView({ answer, event, overview, startsOpen, onFollow }: Props) {
  const summary = (
    <>
      <span class={event.has_written ? "badge" : "badge stopped"}>{event.word}</span>
      <span>
        {sentence(event.title)}
        {event.primitive && <span class="quiet">, {event.primitive}</span>}
        {event.remark && (
          <small>
            <Prose text={sentence(event.remark)} />
          </small>
        )}
      </span>
      {event.result && (
        <samp>
          <Swatch parts={event.result.parts} />
          {event.result.text}
        </samp>
      )}
    </>
  );
  return (
    <Fold class="event" summary={summary} startsOpen={startsOpen}>
      <div class="flow">
        <div>
          <CallPlace lead="Called at" call={answer.calls[event.call]} />
          {event.stopped_at !== null && (
            <CallPlace lead="Stopped by what was set at" call={answer.calls[event.stopped_at]} />
          )}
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
          {event.invocations.map((invocation, at) => (
            <Fold
              key={at}
              class="part"
              summary={sentence(invocation.title)}
              startsOpen={at === event.invocations.length - 1}
            >
              <Code invocation={invocation} onFollow={onFollow} />
            </Fold>
          ))}
          {event.inputs.length > 0 && (
            <Fold class="part" summary="Inputs, and the lines that set them" startsOpen>
              <Inputs inputs={event.inputs} calls={answer.calls} />
            </Fold>
          )}
        </div>
        <Notes notes={event.notes} />
        {overview && (
          <button type="button" class="link" onClick={() => follow(toEvent(overview, event.number))}>
            Show it among the draws →
          </button>
        )}
      </div>
    </Fold>
  );
}
