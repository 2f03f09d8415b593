// How far a draw got through the pipeline.

import type { Stage } from "../model";
import { Prose } from "./Prose";

const SIGNS = { passed: "✓", blocked: "✕", unknown: "–" };

export function Stages({ stages }: { stages: Stage[] }) {
  if (stages.length === 0) return null;
  return (
    <ol class="stages" aria-label="Pipeline stages">
      {stages.map(({ name, verdict, detail }, at) => (
        <li key={at} class={verdict}>
          <span role="img" aria-label={verdict}>
            {SIGNS[verdict]}
          </span>
          <b>{name}</b>
          <span>
            <Prose text={detail} />
          </span>
        </li>
      ))}
    </ol>
  );
}
