// A frame's events as the rows of a tree: by target, and within that by debug group.

import type { FrameEvent, Overview } from "../model";

/** A pass or a debug group. */
export interface Branch {
  key: string;
  title: string;
  level: number;
  events: number[];
  children: Node[];
}
export interface Leaf {
  event: number;
  title: string;
  level: number;
}
export type Node = Branch | Leaf;

export const isBranch = (node: Node): node is Branch => "children" in node;

/** The stretches of neighbours that have one key. */
function runs<K>(numbers: number[], keyOf: (number: number) => K): [K, number[]][] {
  const all: [K, number[]][] = [];
  for (const number of numbers) {
    const [key, last] = [keyOf(number), all.at(-1)];
    if (last && last[0] === key) last[1].push(number);
    else all.push([key, [number]]);
  }
  return all;
}

/** With its groups from this depth on. Where nothing names it, its line does. */
export function eventTitle({ events, calls }: Overview, number: number, depth = 0): string {
  const event = events[number];
  if (!event) return "";
  const groups = event.groups.slice(depth);
  const own = event.label ?? (groups.length > 0 ? event.kind : `${event.kind} at ${calls[event.call]?.short}`);
  return [...groups, own].join(" › ");
}

/** A group with only one event is that event's name, and no branch. */
function nodes(overview: Overview, numbers: number[], depth: number): Node[] {
  const level = depth + 2;
  return runs(numbers, (it) => overview.events[it]?.groups[depth]).flatMap(([group, members]): Node[] => {
    if (group !== undefined && members.length > 1) {
      return [
        {
          key: `${depth} ${members[0]}`,
          title: group,
          level,
          events: members,
          children: nodes(overview, members, depth + 1),
        },
      ];
    }
    return members.map((event) => ({ event, title: eventTitle(overview, event, depth), level }));
  });
}

/** By event, the target that names its pass. A clear of any target of the next draw belongs to that draw's pass. */
function passTargets(events: FrameEvent[]): (number | undefined)[] {
  let drawn: number[] = [];
  const ofEvent = ({ kind, targets }: FrameEvent) => {
    if (kind === "draw") drawn = targets;
    return kind === "clear" && targets.some((it) => drawn.includes(it)) ? drawn[0] : targets[0];
  };
  return events.toReversed().map(ofEvent).reverse();
}

export function passes(overview: Overview): Branch[] {
  const { events, targets } = overview;
  const keys = passTargets(events);
  return runs([...events.keys()], (it) => keys[it]).map(([target, members]) => ({
    key: `pass ${members[0]}`,
    title: targets[target ?? -1]?.name ?? "buffers",
    level: 1,
    events: members,
    children: nodes(overview, members, 0),
  }));
}

/** All that a search looks in. */
export function searchText({ events, calls, targets, inputs }: Overview, number: number): string {
  const event = events[number];
  if (!event) return "";
  const textures = event.inputs.map((it) => inputs[it]).map((it) => (it?.reader === undefined ? "" : it.value));
  const written = event.targets.map((it) => targets[it]?.name);
  return [event.function, event.groups, event.objects, calls[event.call]?.short, event.why_nothing, written, textures]
    .flat()
    .join(" ");
}

/** The rows that show, from the top. */
export function rows(nodes: Node[], isWanted: (event: number) => boolean, closed: Set<string>): Node[] {
  return nodes.flatMap((node): Node[] => {
    if (!isBranch(node)) return isWanted(node.event) ? [node] : [];
    if (!node.events.some(isWanted)) return [];
    return closed.has(node.key) ? [node] : [node, ...rows(node.children, isWanted, closed)];
  });
}
