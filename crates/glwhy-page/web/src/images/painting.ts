// From values to the colours on the screen.

import type { Decoded } from "./texels";

/** One part of each texel as grey, or with `null` the first three as a colour. */
export type Channel = number | null;
/** The values that are shown as black and as white. */
export type Range = [number, number];

const NAN = [255, 0, 255, 255];
const INFINITE = [0, 255, 255, 255];

function partsShown({ parts }: Decoded, channel: Channel): [number, number, number] {
  const only = parts === 1 ? 0 : channel;
  return only === null ? [0, 1, 2] : [only, only, only];
}

/** From the least value to the greatest. The far plane of a depth buffer does not count, since it would flatten the rest. */
export function fittedRange(image: Decoded, channel: Channel): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const part of new Set(partsShown(image, channel))) {
    for (let at = part; at < image.numbers.length; at += image.parts) {
      const value = image.numbers[at] ?? 0;
      if (!Number.isFinite(value) || (image.form === "depth" && value === 1)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  if (!(low < high)) return [Math.min(low, 0), Math.max(high, 1)];
  // What lies furthest must still differ from the far plane.
  return [low, image.form === "depth" ? Math.min(1, high + (high - low) / 8) : high];
}

export function usualRange(image: Decoded, channel: Channel): Range {
  return image.form === "bytes" ? [0, 255] : image.form === "floats" ? [0, 1] : fittedRange(image, channel);
}

export interface Painting {
  /** Its first row is the image's bottom one. */
  canvas: HTMLCanvasElement;
  /** How many texels are marked as each. */
  nans: number;
  infinities: number;
}

export interface Style {
  channel: Channel;
  range: Range;
  /** Whether the values are linear light, which a screen would show too dark. */
  addsGamma?: boolean;
}

export function paint(image: Decoded, { channel, range: [low, high], addsGamma }: Style): Painting {
  const { width, height, numbers, parts } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pixels = new ImageData(width, height);
  const [[first, second, third], { data }] = [partsShown(image, channel), pixels];
  const share = (value: number) => (value - low) / (high - low);
  const shade = (value: number) => 255 * (addsGamma ? Math.max(share(value), 0) ** (1 / 2.2) : share(value));
  let [nans, infinities] = [0, 0];
  for (let from = 0, to = 0; from < numbers.length; from += parts, to += 4) {
    const red = numbers[from + first] ?? 0;
    const green = numbers[from + second] ?? 0;
    const blue = numbers[from + third] ?? 0;
    if (Number.isFinite(red + green + blue)) {
      data[to] = shade(red);
      data[to + 1] = shade(green);
      data[to + 2] = shade(blue);
      data[to + 3] = 255;
    } else if ([red, green, blue].some(Number.isNaN)) {
      data.set(NAN, to);
      nans++;
    } else {
      data.set(INFINITE, to);
      infinities++;
    }
  }
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return { canvas, nans, infinities };
}

/** The edges between the texels that a mask has and those that it lacks, from the bottom left. */
export function outlineOf({ width, height, numbers }: Decoded): Path2D {
  const path = new Path2D();
  const has = (x: number, y: number) => x >= 0 && x < width && numbers[y * width + x] === 1;
  const trace = (lines: number, length: number, isEdge: (line: number, at: number) => boolean, isLevel: boolean) => {
    for (let line = 0; line <= lines; line++) {
      for (let at = 0; at < length; at++) {
        const start = at;
        while (at < length && isEdge(line, at)) at++;
        if (at === start) continue;
        path.moveTo(isLevel ? start : line, isLevel ? line : start);
        path.lineTo(isLevel ? at : line, isLevel ? line : at);
      }
    }
  };
  trace(height, width, (y, x) => has(x, y) !== has(x, y - 1), true);
  trace(width, height, (x, y) => has(x, y) !== has(x - 1, y), false);
  return path;
}
