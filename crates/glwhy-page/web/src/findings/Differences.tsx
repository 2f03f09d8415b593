// What differs between two frames.

import type { Comparison } from "../model";
import { Figure, pictureAddress } from "../parts/Pictures";
import { sentence } from "../text";
import { CardView } from "./Card";

export function Differences({ comparison: { remarks, pictures, cards } }: { comparison: Comparison }) {
  const [good, bad] = pictures;
  return (
    <div class="flow">
      <div class="pictures three">
        {pictures.map((it, at) => it && <Figure key={at} picture={it} />)}
        {good && bad && (
          <figure>
            <div class="difference">
              <img src={pictureAddress(good)} alt="" />
              <img src={pictureAddress(bad)} alt="The difference" />
            </div>
            <figcaption>The difference, four times as bright</figcaption>
          </figure>
        )}
      </div>
      {remarks.map((remark) => (
        <p key={remark} class="lead">
          {sentence(remark)}
        </p>
      ))}
      {cards.map((card, at) => (
        <CardView key={at} card={card} word={`difference ${at + 1}`} />
      ))}
    </div>
  );
}
