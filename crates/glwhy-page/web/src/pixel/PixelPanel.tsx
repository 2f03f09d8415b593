// The panel that answers a click on the picture.

import { useEffect } from "preact/hooks";
import { type Image, toTexel } from "../images/image";
import type { Frame, Overview, PixelAnswer, Run } from "../model";
import { Unanswered } from "../parts/Prose";
import { Scroller } from "../parts/Scroller";
import { change, type Route } from "../route";
import { useAnswer } from "../source";
import { Leads } from "./Leads";
import { PixelAnswerView } from "./PixelAnswer";
import { TextureTexel } from "./TextureTexel";

interface Props {
  frame: Frame;
  overview: Overview | undefined;
  image: Image | undefined;
  route: Route;
  run: Run | null;
  isHeld: boolean;
}

function toAsked(frame: number, query: string): Route {
  const [, kind, image = "", before, x, y] = query.split("/");
  if (kind !== "pixel") return { pixel: query, texel: undefined, image: undefined, before: undefined, at: undefined };
  return toTexel(frame, image, before === "end" ? undefined : Number(before), [Number(x), Number(y)]);
}

function Asked({ frame, current }: { frame: Frame; current: string | undefined }) {
  const others = frame.pixels.filter((it) => it.query !== current);
  if (others.length === 0) return null;
  return (
    <section>
      <h4>{current ? "Other pixels" : "Pixels"} that were asked about</h4>
      {others.map(({ query, title }) => (
        <p key={query}>
          <button type="button" class="link" onClick={() => change({ ...toAsked(frame.id, query), back: undefined })}>
            {title}
          </button>
        </p>
      ))}
    </section>
  );
}

export function PixelPanel({ frame, overview, image, route, run, isHeld }: Props) {
  const answer = useAnswer<PixelAnswer>(route.pixel);
  // An answer to `--why-pixel` is the first to tell where its pixel is.
  const link = route.at || route.texel ? undefined : answer.value?.texels[0]?.link;
  useEffect(() => {
    if (link?.image && link.at) change({ image: link.image, at: link.at }, true);
  }, [link]);
  return (
    <Scroller name={`${route.pixel} ${route.texel} ${route.image}`}>
      <Leads run={run} overview={overview} />
      {answer.value && (
        <PixelAnswerView
          frame={frame.id}
          query={route.pixel ?? ""}
          answer={answer.value}
          overview={overview}
          index={route.texel ?? 0}
        />
      )}
      {(isHeld || !answer.refusal) && <Unanswered answer={answer} work="Following the pixel back through the frame" />}
      {!route.pixel && overview && image?.of && (
        <TextureTexel frame={frame.id} overview={overview} image={image} at={route.at} before={route.before} />
      )}
      {(route.pixel ? !isHeld && answer.refusal : !image?.of) && (
        <div class="empty">
          <h3>{isHeld ? "Click on what looks wrong" : "This frame is not held"}</h3>
          <p>
            {isHeld
              ? "glwhy shows what drew that pixel, the values in its shaders, and the lines of your code that set them. If something is missing, click where it should be, or look in Draws for what left nothing."
              : "Its draws, and the answers so far, are here. Only a frame that the program is waiting in can answer about another pixel."}
          </p>
          {isHeld && (
            <p class="small keys">
              Or use the arrow keys and <kbd>Enter</kbd>. The wheel zooms, and dragging moves.
            </p>
          )}
        </div>
      )}
      <Asked frame={frame} current={route.pixel} />
    </Scroller>
  );
}
