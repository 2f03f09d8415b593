// The images of a frame, by the names that queries give them.

import type { Overview, Picture, Point, Texture } from "../model";
import type { Route } from "../route";

export interface Image {
  id: string;
  name: string;
  format: string | null;
  width: number;
  height: number;
  /** Whether its rows count as in a screenshot, and not as `texelFetch` counts them. */
  countsFromTop: boolean;
  /** A small picture of a target as the frame left it. */
  picture?: Picture | null;
  of?: { texture: Texture; index: number; step: number; layer: number };
}

export const targetId = (index: number) => `t${index}`;
export const textureId = (index: number, step = 0, layer = 0) => `x${index}.${step}.${layer}`;

/** With no id, the one that was shown. */
export function imageOf(overview: Overview, wanted: string | undefined): Image | undefined {
  const id = wanted ?? targetId(overview.shown ?? overview.targets.length - 1);
  const [index = -1, step = 0, layer = 0] = id.slice(1).split(".").map(Number);
  if (id.startsWith("t")) {
    const target = overview.targets[index];
    return target && { ...target, id, countsFromTop: target.counts_from_top };
  }
  const texture = overview.textures[index];
  const [width, height] = texture?.levels[step] ?? [];
  if (!texture || width === undefined || height === undefined) return undefined;
  return {
    id,
    name: texture.name,
    format: texture.format,
    width,
    height,
    countsFromTop: false,
    of: { texture, index, step, layer },
  };
}

/** Turns a texel as users count it into one that counts from the bottom, and back. */
export function fromBottom(image: Image, [x, y]: Point): Point {
  return [x, image.countsFromTop ? image.height - 1 - y : y];
}

export function texelsQuery(frame: number, image: Image, before: number | undefined): string {
  return `${frame}/texels/${image.id}/${image.of ? "end" : (before ?? "end")}`;
}

/** The route to one texel. Only one that the frame wrote has a history to ask about. */
export function toTexel(frame: number, image: string, before: number | undefined, at: Point | undefined): Route {
  const pixel = at && image.startsWith("t") ? `${frame}/pixel/${image}/${before ?? "end"}/${at.join("/")}` : undefined;
  return { tab: "pixel", image, before, at, pixel, texel: undefined };
}

/** The route to a whole image. */
export function toImage(image: string | undefined, before?: number): Route {
  return { image, before, at: undefined, pixel: undefined, texel: undefined };
}

/** The route to an event, with its first target as the event left it. */
export function toEvent(overview: Overview, event: number): Route {
  const target = overview.events[event]?.targets[0];
  return { tab: "draws", event, ...(target === undefined ? toImage(undefined) : toImage(targetId(target), event + 1)) };
}

export function sizeText({ width, height, format }: Pick<Image, "width" | "height" | "format">): string {
  return `${width} × ${height}${format ? ` ${format}` : ""}`;
}
