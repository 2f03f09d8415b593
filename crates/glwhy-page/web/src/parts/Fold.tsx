// Something that opens on request. Its contents are made only then.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  startsOpen?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function Fold({ summary, startsOpen = false, class: name, children }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class={name} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
