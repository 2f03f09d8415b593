// A list of any length. Only the rows in view exist, and all have one height.

import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

/** Those beyond the edges, so that a quick scroll shows no gap. */
const SPARE_ROWS = 12;

export interface Row {
  children: ComponentChildren;
  /** From 1. */
  level?: number;
  isExpanded?: boolean;
}

interface Props {
  label: string;
  count: number;
  rowHeight: number;
  /** -1 for none. */
  chosen: number;
  row: (index: number) => Row;
  onChoose: (index: number, isClick: boolean) => void;
  /** For the right arrow and the left one, and with `undefined` for Enter. */
  onExpand?: (index: number, expands: boolean | undefined) => void;
}

export function List({ label, count, rowHeight, chosen, row, onChoose, onExpand }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const id = useId();
  const [top, setTop] = useState(0);
  useEffect(() => {
    const list = element.current;
    if (!list || chosen < 0) return;
    const start = chosen * rowHeight;
    list.scrollTop = Math.min(start, Math.max(list.scrollTop, start + rowHeight - list.clientHeight));
  }, [chosen, rowHeight]);

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor((element.current?.clientHeight ?? 0) / rowHeight);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -count, End: count }[event.key];
    const expands = { ArrowRight: true, ArrowLeft: false }[event.key];
    if (event.altKey || count === 0) return;
    if (step !== undefined) onChoose(Math.max(0, Math.min(count - 1, chosen + step)), false);
    else if (expands !== undefined || event.key === "Enter") onExpand?.(chosen, expands);
    else return;
    event.preventDefault();
  }

  const first = Math.max(0, Math.min(count, Math.floor(top / rowHeight)) - SPARE_ROWS);
  const length = Math.min(count - first, Math.ceil(innerHeight / rowHeight) + 2 * SPARE_ROWS);
  return (
    <div
      ref={element}
      class="list"
      role="tree"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={chosen < 0 ? undefined : `${id}-${chosen}`}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${count * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {Array.from({ length }, (_, at) => first + at).map((index) => {
          const { children, level = 1, isExpanded } = row(index);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and takes the keys.
            <div
              key={index}
              id={`${id}-${index}`}
              role="treeitem"
              aria-selected={index === chosen}
              aria-level={level}
              aria-expanded={isExpanded}
              style={{ height: `${rowHeight}px`, paddingLeft: `${level * 12}px` }}
              onClick={() => onChoose(index, true)}
            >
              {children}
            </div>
          );
        })}
      </div>
    </div>
  );
}
