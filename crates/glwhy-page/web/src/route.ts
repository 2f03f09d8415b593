// What the page is showing. It lives in the address, so a reload keeps it and the browser's Back button undoes it.

import { useEffect, useState } from "preact/hooks";
import type { Point } from "./model";

export const TABS = ["pixel", "draws", "textures", "compare", "findings"] as const;
export type Tab = (typeof TABS)[number];

export interface Route {
  /** The id of a frame. With none, the page shows the whole run. */
  frame?: number;
  tab?: Tab;
  /** The image in the viewer, the event that it is seen before, and the marked texel. By default, the window at the end. */
  image?: string;
  before?: number;
  at?: Point;
  /** The query about a pixel, and the one of its texels that is in view. */
  pixel?: string;
  texel?: number;
  event?: number;
  /** The id of the frame to compare with. */
  good?: number;
  /** The route from which a link led here. */
  back?: string;
}

const NUMBERS = ["frame", "before", "texel", "event", "good"] as const;

export function routeOf(text: string): Route {
  const given = new URLSearchParams(text);
  const [x, y] = given.get("at")?.split(",").map(Number) ?? [];
  const route: Route = {
    tab: TABS.find((it) => it === given.get("tab")),
    image: given.get("image")?.match(/^[tx][\d.]+$/)?.[0],
    at: x === undefined || y === undefined ? undefined : [x, y],
    pixel: given.get("pixel")?.match(/^\d+\/(pixel|asked)[/\w]+$/)?.[0],
    back: given.get("back") ?? undefined,
  };
  for (const name of NUMBERS.filter((it) => /^\d+$/.test(given.get(it) ?? ""))) route[name] = Number(given.get(name));
  return route;
}

export function routeText(route: Route): string {
  const given = Object.entries(route).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

export function currentRoute(): Route {
  return routeOf(location.hash.slice(1));
}

/** With `replaces`, the Back button passes over the present route. */
export function go(route: Route, replaces = false): void {
  location[replaces ? "replace" : "assign"](`#${routeText(route)}`);
}

/** The same, for a change to the present route. */
export function change(changes: Route, replaces = false): void {
  go({ ...currentRoute(), ...changes }, replaces);
}

/** Follows a link, and keeps the way back. */
export function follow(changes: Route): void {
  change({ ...changes, back: location.hash.slice(1) });
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = () => setRoute(currentRoute());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}
