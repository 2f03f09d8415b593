// A panel that comes back scrolled to where it was.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const tops = new Map<string, number>();

export function Scroller({ name, children }: { name: string; children: ComponentChildren }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    element.current?.scrollTo(0, tops.get(name) ?? 0);
  }, [name]);
  return (
    <div
      key={name}
      ref={element}
      class="scroll flow"
      onScroll={(event) => tops.set(name, event.currentTarget.scrollTop)}
    >
      {children}
    </div>
  );
}
