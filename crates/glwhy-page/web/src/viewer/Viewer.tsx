// One image of a frame, with the value under the cursor.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { fromBottom, type Image, sizeText, texelsQuery, toImage, toTexel } from "../images/image";
import { type Channel, fittedRange, outlineOf, paint, type Range, usualRange } from "../images/painting";
import { type Decoded, useDecoded, valueAt } from "../images/texels";
import type { Course, Overview, Picture, Point, Texels } from "../model";
import { pictureAddress, Swatch } from "../parts/Pictures";
import { change, type Route } from "../route";
import { useAnswer } from "../source";
import { counted, sentence, valueText } from "../text";
import { Canvas } from "./Canvas";
import { Channels, Parts, RangeFields } from "./Options";

/** A small picture, with its bottom row first as in a painting. */
function useSmall(picture: Picture | null | undefined): HTMLCanvasElement | undefined {
  const [made, setMade] = useState<[Picture, HTMLCanvasElement]>();
  useEffect(() => {
    if (!picture) return;
    const element = Object.assign(document.createElement("img"), { src: pictureAddress(picture) });
    element.onload = () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: element.width, height: element.height });
      canvas.getContext("2d")?.scale(1, -1);
      canvas.getContext("2d")?.drawImage(element, 0, -element.height);
      setMade([picture, canvas]);
    };
  }, [picture]);
  return made && made[0] === picture ? made[1] : undefined;
}

/** That of the chosen event, on any target of its size. */
function useOutline(frame: number, image: Image, { tab, event }: Route): Path2D | undefined {
  const course = useAnswer<Course>(tab === "draws" && event !== undefined ? `${frame}/event/${event}` : undefined);
  const mask = useDecoded(course.value?.outline);
  const path = useMemo(() => mask && outlineOf(mask), [mask]);
  return !image.of && mask?.width === image.width && mask.height === image.height ? path : undefined;
}

function momentText(image: Image, { before, event }: Route): string | undefined {
  if (image.of || before === undefined) return undefined;
  return before - 1 === event ? `after event ${event}` : `before event ${before}`;
}

export function Viewer({
  frame,
  overview,
  image,
  route,
}: {
  frame: number;
  overview: Overview;
  image: Image;
  route: Route;
}) {
  const [channel, setChannel] = useState<Channel>(null);
  const [chosenRange, setRange] = useState<Range>();
  const [addsGamma, setGamma] = useState(false);
  const [isFlipped, setFlipped] = useState(false);
  const [cursor, setCursor] = useState<Point>();
  const answer = useAnswer<Texels>(texelsQuery(frame, image, route.before));
  const texels = useDecoded(answer.value);
  const range = useMemo(() => texels && (chosenRange ?? usualRange(texels, channel)), [texels, chosenRange, channel]);
  const painting = useMemo(
    () => texels && range && paint(texels, { channel, range, addsGamma }),
    [texels, range, channel, addsGamma],
  );
  const small = useSmall(image.picture);
  const outline = useOutline(frame, image, route);
  // While the next moment is on its way, the last one stays, so that stepping through draws does not flicker.
  const last = useRef<{ canvas: HTMLCanvasElement; texels: Decoded; range: Range } | undefined>(undefined);
  if (painting && texels && range) last.current = { canvas: painting.canvas, texels, range };
  else if (answer.refusal) last.current = undefined;

  const mark = route.at && fromBottom(image, route.at);
  const pointed = [cursor, mark].find((it) => it && it[0] < image.width && it[1] < image.height);
  const value = texels && pointed && valueAt(texels, pointed);
  const isShown = image.id === `t${overview.shown}` && route.before === undefined;
  const [moment, isWaiting] = [momentText(image, route), !texels && !answer.refusal];
  const [shownRange, form] = [last.current?.range, last.current?.texels.form];
  return (
    <section class="viewer" aria-label="Picture" aria-busy={isWaiting}>
      <div class="bar">
        <h2>
          {sentence(image.name)}{" "}
          <small>
            {sizeText(image)}
            {moment && `, ${moment}`}
          </small>{" "}
          {!isShown && overview.shown !== null && (
            <button type="button" class="link small" onClick={() => change(toImage(undefined))}>
              Final picture
            </button>
          )}
        </h2>
        <div class="options">
          {image.of && <Parts of={image.of} />}
          {shownRange && form !== "bytes" && (
            <RangeFields
              range={shownRange}
              onChange={setRange}
              onFit={() => texels && setRange(fittedRange(texels, channel))}
            />
          )}
          {form === "floats" && (
            <button
              type="button"
              aria-pressed={addsGamma}
              title="Linear light looks too dark without it"
              onClick={() => setGamma(!addsGamma)}
            >
              Gamma
            </button>
          )}
          {last.current?.texels.parts === 4 && <Channels chosen={channel} onChoose={setChannel} />}
          {image.of && (
            <button type="button" aria-pressed={isFlipped} onClick={() => setFlipped(!isFlipped)}>
              Flip
            </button>
          )}
        </div>
      </div>
      <Canvas
        key={`${image.width} ${image.height}`}
        label={image.name}
        width={image.width}
        height={image.height}
        source={last.current?.canvas ?? small}
        isFlipped={isFlipped}
        outline={outline}
        mark={mark}
        cursor={cursor}
        onCursor={setCursor}
        onPick={(texel) =>
          change({ ...toTexel(frame, image.id, route.before, fromBottom(image, texel)), back: undefined })
        }
      />
      <div class="overlay">
        {!!painting?.nans && <span class="legend nan">NaN in {counted(painting.nans, "texel")}</span>}
        {!!painting?.infinities && (
          <span class="legend infinite">Infinity in {counted(painting.infinities, "texel")}</span>
        )}
        {answer.refusal && (
          <span>
            {small ? "A small picture from the end of the frame" : "No picture"}: {answer.refusal}.
          </span>
        )}
        {pointed && (
          <output>
            <span class="quiet">{fromBottom(image, pointed).join(",")} </span>
            {value && <Swatch parts={value} />}
            {value && valueText(value)}
          </output>
        )}
      </div>
    </section>
  );
}
