// Why a pixel has its colour: what decides it, and the history of each texel that it came through.

import { useState } from "preact/hooks";
import { CardBody } from "../findings/Card";
import { toTexel } from "../images/image";
import type { Link, Overview, PixelAnswer, Texel } from "../model";
import { Fold } from "../parts/Fold";
import { Swatch } from "../parts/Pictures";
import { Notes, Prose } from "../parts/Prose";
import { follow } from "../route";
import { counted, sentence } from "../text";
import { DrawLink, PixelEventView } from "./PixelEvent";

interface Props {
  frame: number;
  query: string;
  answer: PixelAnswer;
  overview: Overview | undefined;
}

function followLink(frame: number, { image, at, before, texel }: Link): void {
  const place = { image: image ?? undefined, before: before ?? undefined, at: (image && at) || undefined };
  if (texel !== null) follow({ ...place, texel });
  else if (image) follow(toTexel(frame, image, place.before, place.at));
}

function History({
  frame,
  query,
  answer,
  overview,
  texel,
  subject,
  isFirst,
}: Props & { texel: Texel; subject: number | null; isFirst: boolean }) {
  const [showsAll, setShowsAll] = useState(false);
  const farSides = texel.events.filter(([, isFarSide]) => isFarSide).length;
  const events = texel.events.filter(([, isFarSide]) => showsAll || !isFarSide).map(([index]) => index);
  const onFollow = (link: Link) => followLink(frame, link);
  return (
    <section class="history">
      <h4>
        {isFirst ? (
          "What covered it, in order"
        ) : (
          <>
            That read{" "}
            <button
              type="button"
              class="link"
              title="A texture's rows count from the bottom"
              onClick={() => onFollow(texel.link)}
            >
              {texel.target} at {texel.link.at?.join(",")}
            </button>
            , which was covered by
          </>
        )}
      </h4>
      {events.length === 0 && <p class="remark">Nothing in this frame covered it.</p>}
      {events.map((index) => {
        const event = answer.events[index];
        return (
          event && (
            <PixelEventView
              key={index}
              answer={answer}
              name={`${query} ${index}`}
              event={event}
              overview={overview}
              startsOpen={index === subject}
              onFollow={onFollow}
            />
          )
        );
      })}
      {farSides > 0 && !showsAll && (
        <button type="button" class="link small" onClick={() => setShowsAll(true)}>
          Show {counted(farSides, "culled far side")}
        </button>
      )}
    </section>
  );
}

/** `index` is that of the texel in view, and 0 for the pixel itself. */
export function PixelAnswerView({ index, ...props }: Props & { index: number }) {
  const { answer } = props;
  const texel = answer.texels[index];
  if (!texel) return null;
  return (
    <>
      <h3 class="heading">
        <Swatch parts={texel.value.parts} />
        <span>
          {texel.link.at?.join(",")} of {texel.target} <samp>{texel.value.text}</samp>
        </span>
      </h3>
      {texel.origin && <p>{texel.origin}</p>}
      {texel.causes.length > 0 && <h4 class="causes">What may explain it</h4>}
      {texel.causes.map(([card, number], at) => (
        <Fold key={at} class="cause note" summary={<Prose text={sentence(card.message)} />} startsOpen={at === 0}>
          <div class="flow">
            <CardBody card={card} />
            <DrawLink overview={props.overview} number={number} />
          </div>
        </Fold>
      ))}
      {texel.trail
        .map((it) => answer.texels[it])
        .map((it, at) => it && <History key={at} {...props} texel={it} subject={texel.subject} isFirst={at === 0} />)}
      <Notes notes={answer.notes} />
    </>
  );
}
