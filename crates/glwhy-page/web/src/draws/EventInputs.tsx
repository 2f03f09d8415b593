// All that an event was given, by kind.

import { useState } from "preact/hooks";
import { targetId, textureId, toEvent, toImage } from "../images/image";
import type { Input, InputKind, Overview } from "../model";
import { Fold } from "../parts/Fold";
import { Inputs } from "../parts/Inputs";
import { follow, type Route } from "../route";
import { inputsAt } from "../selections";

/** Those that more often explain a wrong picture come first. */
const PARTS: [string, InputKind[]][] = [
  ["Textures", ["texture"]],
  ["Uniforms", ["uniform", "block"]],
  ["State", ["state"]],
  ["Vertices and arguments", ["attribute", "indices", "argument"]],
  ["Targets", ["target"]],
  ["Shaders", ["shader"]],
];

function Listing({ shader }: { shader: Overview["shaders"][number] }) {
  return (
    <Fold summary={shader.title}>
      <ol class="code listing">
        {shader.lines.map(([place, text], at) => (
          <li key={at}>
            <span class="quiet">{place}</span>
            <code>{text}</code>
          </li>
        ))}
      </ol>
    </Fold>
  );
}

export function EventInputs({ overview, number }: { overview: Overview; number: number }) {
  const [showsAll, setShowsAll] = useState(false);
  const all = inputsAt(overview, overview.events[number]?.inputs);
  const isMinor = (input: Input) => input.is_minor && !input.is_odd;

  function destination({ reader, target, made_by, kind }: Input): Route | undefined {
    if (made_by !== undefined) return toEvent(overview, made_by);
    if (target !== undefined) return toImage(targetId(target), kind === "target" ? number + 1 : number);
    const isRead = ([event, name]: [number, string]) => event === number && name === reader;
    const texture = reader === undefined ? -1 : overview.textures.findIndex((it) => it.readers.some(isRead));
    return texture < 0 ? undefined : toImage(textureId(texture), number);
  }

  function shownValue(input: Input) {
    const [shader, route] = [overview.shaders[input.shader ?? -1], destination(input)];
    if (shader) return <Listing shader={shader} />;
    return (
      route && (
        <button type="button" class="link" onClick={() => follow(route)}>
          {input.value}
          {input.made_by !== undefined && `, by event ${input.made_by}`} →
        </button>
      )
    );
  }

  return (
    <div>
      {PARTS.map(([title, kinds]) => {
        const inputs = all.filter((it) => kinds.includes(it.kind) && (showsAll || !isMinor(it)));
        return (
          inputs.length > 0 && (
            <Fold key={title} class="part" summary={title} startsOpen>
              <Inputs inputs={inputs} calls={overview.calls} shownValue={shownValue} />
            </Fold>
          )
        );
      })}
      {all.some(isMinor) && (
        <label class="small">
          <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
          Show defaults and details too
        </label>
      )}
    </div>
  );
}
