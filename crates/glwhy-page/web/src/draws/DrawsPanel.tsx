// The tree of a frame's events, and the one that is chosen.

import { targetId, toImage } from "../images/image";
import type { Course, Overview } from "../model";
import { Inputs } from "../parts/Inputs";
import { Notes, Unanswered } from "../parts/Prose";
import { CallPlace } from "../parts/Source";
import { Stages } from "../parts/Stages";
import { change, type Route } from "../route";
import { inputsAt } from "../selections";
import { useAnswer } from "../source";
import { sentence } from "../text";
import { DrawTree } from "./DrawTree";
import { EventInputs } from "./EventInputs";
import { eventTitle } from "./tree";

interface Props {
  frame: number;
  overview: Overview;
  route: Route;
}

function Chosen({ frame, overview, route, number }: Props & { number: number }) {
  const course = useAnswer<Course>(`${frame}/event/${number}`);
  const event = overview.events[number];
  if (!event) return null;
  const suspects = inputsAt(overview, course.value?.suspects);
  const target = event.targets[0] === undefined ? undefined : targetId(event.targets[0]);
  const moments: [string, number | undefined][] = [
    ["Before", number],
    ["After", number + 1],
    ["End of frame", undefined],
  ];
  return (
    <>
      <h3>{sentence(eventTitle(overview, number))}</h3>
      <div>
        <p class="quiet small">{[`Event ${number}: ${event.function}`, ...event.objects].join(", ")}</p>
        <CallPlace lead="Called at" call={overview.calls[event.call]} />
      </div>
      {event.why_nothing && <p class="cause warning">It left nothing. {sentence(event.why_nothing)}.</p>}
      {suspects.length > 0 && (
        <section class="suspects">
          <h4>What bears on its {course.value?.stages.find((it) => it.verdict === "blocked")?.name}</h4>
          <Inputs inputs={suspects} calls={overview.calls} />
        </section>
      )}
      {target && (
        <fieldset class="joined" aria-label="Its target">
          {moments.map(([name, before]) => (
            <button
              key={name}
              type="button"
              aria-pressed={route.image === target && route.before === before}
              onClick={() => change(toImage(target, before), true)}
            >
              {name}
            </button>
          ))}
        </fieldset>
      )}
      <Stages stages={course.value?.stages ?? []} />
      <Notes notes={course.value?.notes ?? []} />
      {course.refusal ? (
        <p class="quiet small">No outline or stages: {course.refusal}.</p>
      ) : (
        <Unanswered answer={course} work="Repeating it" />
      )}
      <EventInputs overview={overview} number={number} />
    </>
  );
}

export function DrawsPanel(props: Props) {
  const { overview, route } = props;
  return (
    <div class="draws">
      <DrawTree overview={overview} event={route.event} />
      <div class="scroll flow">
        {route.event === undefined ? (
          <div class="empty">
            <h3>{sentence(overview.summary)}</h3>
            <p>Choose one to see where it lies, how far it got, and what it was given.</p>
          </div>
        ) : (
          <Chosen {...props} number={route.event} />
        )}
        <Notes notes={overview.notes} />
      </div>
    </div>
  );
}
