// What a draw was given, each with the line that set it.

import type { ComponentChildren } from "preact";
import type { Call, Input } from "../model";
import { Prose } from "./Prose";
import { CallPlace } from "./Source";

interface Props {
  inputs: Input[];
  calls: Call[];
  /** Gives what stands in place of an input's plain value. */
  shownValue?: (input: Input) => ComponentChildren;
}

function Matrix({ rows }: { rows: string[][] }) {
  return (
    <table class="matrix">
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            {row.map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Inputs({ inputs, calls, shownValue }: Props) {
  return (
    <dl class="inputs">
      {inputs.map((input, at) => (
        <div key={`${input.name} ${at}`} class={input.is_odd ? "odd" : undefined}>
          <dt>
            <Prose text={input.name} />
          </dt>
          <dd>
            {input.rows ? (
              <Matrix rows={input.rows} />
            ) : (
              (shownValue?.(input) ?? (input.value && <samp>{input.value}</samp>))
            )}
            {input.detail && (
              <p>
                <Prose text={input.detail} />
              </p>
            )}
            {input.set_at !== null && <CallPlace lead="set at" call={calls[input.set_at]} when={input.when} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}
