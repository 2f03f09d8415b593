// Lines of the program's own source.

import type { Call, Quote, StackLine } from "../model";
import { Fold } from "./Fold";
import { Prose } from "./Prose";

export function Quotes({ quotes }: { quotes: Quote[] }) {
  return (
    <>
      {quotes.map(({ place, label, parts, is_guilty }, at) => (
        <div key={at} class={is_guilty ? "quote guilty" : "quote"}>
          <p>
            <span>{place}</span>
            <b>
              <Prose text={label} />
            </b>
          </p>
          <pre>
            {parts[0]}
            <mark>{parts[1]}</mark>
            {parts[2]}
          </pre>
        </div>
      ))}
    </>
  );
}

export function Stack({ title, lines, startsOpen }: { title: string; lines: StackLine[]; startsOpen?: boolean }) {
  if (lines.length === 0) return null;
  return (
    <Fold summary={<Prose text={title} />} startsOpen={startsOpen}>
      <ol class="stack">
        {lines.map((line, at) => (
          <li key={at} class={line.is_own ? "own" : undefined}>
            {line.text}
          </li>
        ))}
      </ol>
    </Fold>
  );
}

function CallSource({ call }: { call: Call }) {
  const own = call.stack.filter((it) => it.is_own);
  return (
    <div class="call">
      {call.quotes.length > 0 ? <Quotes quotes={call.quotes} /> : <samp>{call.short}</samp>}
      <Stack title="Call stack" lines={own.length > 0 ? own : call.stack} startsOpen={own.length > 1} />
    </div>
  );
}

/** A call's place, which opens to its lines. */
export function CallPlace({ lead, call, when }: { lead: string; call: Call | undefined; when?: string }) {
  if (!call) return null;
  return (
    <Fold
      class="place"
      summary={
        <>
          {lead} <samp>{call.short}</samp>
          {when && `, ${when}`}
        </>
      }
    >
      <CallSource call={call} />
    </Fold>
  );
}
