// The findings of the run, with filters.

import { useState } from "preact/hooks";
import type { Card, Run, Severity } from "../model";
import { Notes } from "../parts/Prose";
import { counted, sentence } from "../text";
import { CardView } from "./Card";

const SEVERITIES: Severity[] = ["error", "warning", "note"];

/** It stays the same while the finding's count goes up, and others come before it. */
function keysOf(cards: Card[]): string[] {
  const seen = new Map<string, number>();
  return cards.map(({ rule, message }) => {
    const count = seen.get(rule + message) ?? 0;
    seen.set(rule + message, count + 1);
    return `${count} ${rule} ${message}`;
  });
}

export function Findings({ run }: { run: Run | null }) {
  const [chosen, setChosen] = useState<Partial<Record<Severity, boolean>>>({});
  const [rule, setRule] = useState("");
  if (!run) return <p class="waiting">Waiting for the program…</p>;
  const having = (severity: Severity) => run.cards.filter((it) => it.severity === severity);
  const isOn = (severity: Severity) =>
    chosen[severity] ?? (severity !== "note" || having(severity).some((it) => it.is_shown_by_default));
  const isShown = (card: Card) => isOn(card.severity) && (rule === "" || card.rule === rule);
  const keys = keysOf(run.cards);
  return (
    <div class="findings flow">
      <p class="lead">{sentence(run.summary)}</p>
      <Notes notes={run.remarks} />
      {run.cards.length > 0 && (
        <fieldset class="filters" aria-label="Filters">
          {SEVERITIES.map((severity) => (
            <label key={severity} class={severity}>
              <input
                type="checkbox"
                checked={isOn(severity)}
                onChange={() => setChosen({ ...chosen, [severity]: !isOn(severity) })}
              />
              {counted(having(severity).length, severity)}
            </label>
          ))}
          <select aria-label="Rule" value={rule} onChange={(event) => setRule(event.currentTarget.value)}>
            <option value="">All rules</option>
            {[...new Set(run.cards.map((it) => it.rule))].sort().map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </fieldset>
      )}
      {run.cards.map((card, at) => isShown(card) && <CardView key={keys[at]} card={card} />)}
      {run.contexts.map((context) => (
        <p key={context} class="quiet small">
          {context}
        </p>
      ))}
    </div>
  );
}
