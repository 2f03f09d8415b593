// A texel that no event of the frame wrote: its value, where its texture comes from, and what read that.

import { eventTitle } from "../draws/tree";
import { type Image, sizeText, texelsQuery, toEvent } from "../images/image";
import { useDecoded, valueAt } from "../images/texels";
import type { Overview, Point, Texels } from "../model";
import { Inputs } from "../parts/Inputs";
import { Swatch } from "../parts/Pictures";
import { follow } from "../route";
import { inputsAt } from "../selections";
import { useAnswer } from "../source";
import { counted, sentence, valueText } from "../text";

const MOST_READERS = 12;

interface Props {
  frame: number;
  overview: Overview;
  image: Image;
  at: Point | undefined;
  before: number | undefined;
}

export function TextureTexel({ frame, overview, image, at, before }: Props) {
  const texels = useDecoded(useAnswer<Texels>(texelsQuery(frame, image, undefined)).value);
  const value = texels && at && valueAt(texels, at);
  const readers = image.of?.texture.readers ?? [];
  const [event, sampler] = readers.find(([event]) => event === before) ?? readers[0] ?? [-1, ""];
  const inputs = inputsAt(overview, overview.events[event]?.inputs);
  const own = inputs.filter(
    (it) => it.kind === "texture" && it.name.replaceAll("`", "").concat(" ").startsWith(`${sampler} `),
  );
  return (
    <>
      <h3 class="heading">
        {value && <Swatch parts={value} />}
        <span>
          {at ? `${at.join(",")} of ${image.name}` : sentence(image.name)} <samp>{value && valueText(value)}</samp>
        </span>
      </h3>
      <p>
        {sizeText(image)}, with {counted(image.of?.texture.levels.length ?? 0, "level")}. Values are as stored, before
        filtering and sRGB decoding.
      </p>
      <section>
        <h4>As event {event} had it</h4>
        <Inputs inputs={own} calls={overview.calls} />
      </section>
      <section>
        <h4>Bound for {counted(readers.length, "event")}</h4>
        {readers.slice(0, MOST_READERS).map(([number, name]) => (
          <p key={`${number} ${name}`}>
            <button type="button" class="link" onClick={() => follow(toEvent(overview, number))}>
              {number}: {eventTitle(overview, number)}
            </button>
            <span class="quiet">
              {" "}
              as <code>{name}</code>
            </span>
          </p>
        ))}
        {readers.length > MOST_READERS && <p class="quiet">Search the draws for the texture's name to see them all.</p>}
      </section>
    </>
  );
}
