// The passes and draws of a frame, with a search.

import { useMemo, useState } from "preact/hooks";
import { toEvent } from "../images/image";
import type { Overview } from "../model";
import { List, type Row } from "../parts/List";
import { matcher, Search } from "../parts/Search";
import { change } from "../route";
import { counted, sentence } from "../text";
import { type Branch, isBranch, type Node, passes, rows, searchText } from "./tree";

export function DrawTree({ overview, event }: { overview: Overview; event: number | undefined }) {
  const [typed, setTyped] = useState("");
  const [wantsIdle, setWantsIdle] = useState(false);
  const [closed, setClosed] = useState(new Set<string>());
  /** The branch that has the keyboard, for as long as this event stays chosen. */
  const [focus, setFocus] = useState<{ branch: Branch; event: number | undefined }>();
  const { events } = overview;
  const tree = useMemo(() => passes(overview), [overview]);
  const hasSearch = typed !== "";
  const texts = useMemo(
    () => (hasSearch ? events.map((_, at) => searchText(overview, at)) : []),
    [overview, events, hasSearch],
  );
  const shown = useMemo(() => {
    const matches = matcher(typed);
    const wanted = events.map((it, at) => (!wantsIdle || it.why_nothing !== null) && matches(texts[at] ?? ""));
    return rows(tree, (it) => wanted[it] ?? false, closed);
  }, [tree, events, texts, typed, wantsIdle, closed]);
  const idles = useMemo(
    () => new Map(tree.map((it) => [it, it.events.filter((at) => events[at]?.why_nothing).length])),
    [tree, events],
  );
  const idleIn = (pass: Branch) => idles.get(pass) ?? 0;
  const idle = [...idles.values()].reduce((sum, it) => sum + it, 0);
  const branch = focus?.event === event ? focus?.branch : undefined;
  const chosen = useMemo(
    () => shown.findIndex((it) => (branch ? it === branch : !isBranch(it) && it.event === event)),
    [shown, branch, event],
  );

  function expand(node: Node | undefined, expands?: boolean) {
    if (!node || !isBranch(node)) return;
    const next = new Set(closed);
    next[(expands ?? closed.has(node.key)) ? "delete" : "add"](node.key);
    setClosed(next);
  }

  function choose(index: number, isClick: boolean) {
    const node = shown[index];
    if (!node) return;
    setFocus(isBranch(node) ? { branch: node, event } : undefined);
    if (!isBranch(node)) change(toEvent(overview, node.event), !isClick);
    else if (isClick) expand(node);
  }

  function row(index: number): Row {
    const node = shown[index];
    if (!node) return { children: null };
    if (isBranch(node)) {
      const count = node.events.length.toLocaleString("en");
      const title = node.level === 1 ? sentence(node.title) : node.title;
      const children = (
        <>
          <b title={title}>{title}</b>
          {idleIn(node) > 0 ? (
            <small class="idle" title="Those that left nothing">
              {idleIn(node).toLocaleString("en")} of {count} empty
            </small>
          ) : (
            <small>{count}</small>
          )}
        </>
      );
      return { children, level: node.level, isExpanded: !closed.has(node.key) };
    }
    const { why_nothing: why, changed, call } = events[node.event] ?? {};
    const children = (
      <>
        <i>{node.event}</i>
        <span title={`${node.title}, ${overview.calls[call ?? -1]?.short}`}>{node.title}</span>
        {why ? (
          <small class="idle" title={why}>
            {why.replace(/^\d.*?: /, "")}
          </small>
        ) : (
          typeof changed === "number" && (
            <small>{changed === 0 ? "no change" : `${changed.toLocaleString("en")} px`}</small>
          )
        )}
      </>
    );
    return { children, level: node.level };
  }

  return (
    <div class="chooser">
      <div class="bar">
        <Search label="Search the draws" value={typed} onInput={setTyped} />
        {idle > 0 && (
          <label>
            <input type="checkbox" checked={wantsIdle} onChange={() => setWantsIdle(!wantsIdle)} />
            {idle.toLocaleString("en")} left nothing
          </label>
        )}
      </div>
      {shown.length === 0 && <p class="quiet padded">None of the {counted(events.length, "event")} matches.</p>}
      <List
        label="Passes and draws"
        count={shown.length}
        rowHeight={26}
        chosen={chosen}
        row={row}
        onChoose={choose}
        onExpand={(index, expands) => expand(shown[index], expands)}
      />
    </div>
  );
}
