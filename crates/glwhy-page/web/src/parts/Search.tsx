// A field that narrows a list.

import { useRef } from "preact/hooks";
import { useKey } from "../keys";

/** Whether a text has every word that was typed. */
export function matcher(typed: string): (text: string) => boolean {
  const words = typed.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

export function Search({ label, value, onInput }: { label: string; value: string; onInput: (value: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  useKey("/", () => field.current?.select());
  return (
    <input
      ref={field}
      type="search"
      aria-label={label}
      placeholder="Search ( / )"
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}
