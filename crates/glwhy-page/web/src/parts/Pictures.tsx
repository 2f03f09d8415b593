// Small pictures, and patches of colour.

import type { Part, Picture } from "../model";

export const pictureAddress = (picture: Picture) => `data:image/png;base64,${picture.png}`;

export function Figure({ picture }: { picture: Picture }) {
  return (
    <figure>
      <img src={pictureAddress(picture)} alt={picture.caption} />
      <figcaption>{picture.caption}</figcaption>
    </figure>
  );
}

export function Swatch({ parts }: { parts: Part[] }) {
  const shown = [0, 1, 2].map((at) => Number(String(parts[at % parts.length]).replace("inf", "Infinity")));
  if (!shown.every(Number.isFinite)) return <i class={`swatch ${shown.some(Number.isNaN) ? "nan" : "infinite"}`} />;
  return <i class="swatch" style={{ background: `rgb(${shown.map((it) => it * 255).join(" ")})` }} />;
}
