// The texels of an image, and their values.

import { useEffect, useState } from "preact/hooks";
import type { Point, Texels } from "../model";

const FORMS = {
  bytes: [Uint8Array, 4],
  floats: [Float32Array, 4],
  signed: [Int32Array, 4],
  unsigned: [Uint32Array, 4],
  depth: [Float32Array, 1],
  stencil: [Uint32Array, 1],
  mask: [Uint8Array, 1],
} as const;

export interface Decoded extends Omit<Texels, "data"> {
  /** In rows from the bottom, with `parts` numbers to a texel. Bytes stand for 0 to 1. */
  numbers: Uint8Array | Float32Array | Int32Array | Uint32Array;
  parts: number;
}

async function decode({ width, height, form, data }: Texels): Promise<Decoded> {
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const buffer = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
  const [Numbers, parts] = FORMS[form];
  return { width, height, form, numbers: new Numbers(buffer), parts };
}

export function useDecoded(texels: Texels | null | undefined): Decoded | undefined {
  const [done, setDone] = useState<[Texels, Decoded]>();
  useEffect(() => {
    let isWanted = true;
    if (texels) decode(texels).then((decoded) => isWanted && setDone([texels, decoded]));
    return () => {
      isWanted = false;
    };
  }, [texels]);
  return done && done[0] === texels ? done[1] : undefined;
}

/** `y` counts from the bottom. */
export function valueAt({ numbers, parts, width, form }: Decoded, [x, y]: Point): number[] {
  const start = (y * width + x) * parts;
  return [...numbers.subarray(start, start + parts)].map((it) => (form === "bytes" ? it / 255 : it));
}
