// Something that opens on request. Its contents are made only then.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

const left = new Map<string | undefined, boolean>();

interface Props {
  summary: ComponentChildren;
  startsOpen?: boolean;
  /** With a name, it stays as the user left it, even while another view is shown. */
  name?: string;
  class?: string;
  children: ComponentChildren;
}

export function Fold({ summary, startsOpen = false, name, class: classes, children }: Props) {
  const [isOpen, setOpen] = useState(left.get(name) ?? startsOpen);
  if (name) left.set(name, isOpen);
  return (
    <details class={classes} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && children}
    </details>
  );
}
