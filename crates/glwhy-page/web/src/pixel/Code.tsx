// The lines of GLSL that ran, each with its values.

import { useState } from "preact/hooks";
import type { Invocation, LineValue, Link } from "../model";
import { counted } from "../text";

/** Of a long loop, the rest is shown on request. */
const FIRST_LINES = 150;

interface Props {
  invocation: Invocation;
  onFollow: (link: Link) => void;
}

function Value({
  value: { kind, name, value, is_odd, is_cause, link },
  onFollow,
}: {
  value: LineValue;
  onFollow: Props["onFollow"];
}) {
  const classes = ["value", kind, is_odd && "odd", is_cause && "cause"].filter(Boolean).join(" ");
  const words = (
    <>
      <span>{kind === "return" ? "returns" : name}</span> {value}
    </>
  );
  if (!link) return <span class={classes}>{words}</span>;
  return (
    <button type="button" class={classes} title="Go to the texel that this read" onClick={() => onFollow(link)}>
      {words}&nbsp;→
    </button>
  );
}

/** A line names an input each time that it reads it. */
function distinct(values: LineValue[]): LineValue[] {
  const isSame = (a: LineValue, b: LineValue) => a.name === b.name && a.value === b.value && !b.link && !b.is_cause;
  return values.filter((value, at) => !values.slice(0, at).some((earlier) => isSame(earlier, value)));
}

export function Code({ invocation: { lines }, onFollow }: Props) {
  const [isWhole, setWhole] = useState(false);
  return (
    <>
      <ol class="code">
        {lines.slice(0, isWhole ? undefined : FIRST_LINES).map(({ place, text, values }, at) => (
          <li key={at}>
            <span class="quiet">{place}</span>
            <code>{text}</code>
            <div>
              {distinct(values).map((value, at) => (
                <Value key={at} value={value} onFollow={onFollow} />
              ))}
            </div>
          </li>
        ))}
      </ol>
      {!isWhole && lines.length > FIRST_LINES && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show {counted(lines.length - FIRST_LINES, "more line")}
        </button>
      )}
    </>
  );
}
