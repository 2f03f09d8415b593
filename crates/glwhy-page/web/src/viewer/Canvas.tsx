// A picture that can be zoomed, moved and pointed at, by mouse or by keyboard. Texels count from the bottom left.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../model";

const ZOOM_STEP = 1.5;
const MOST_SCALE = 128;
/** A press that moves further than this drags the picture. */
const CLICK_PIXELS = 4;
const MARGIN = 12;
const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Screen pixels to a texel, and the point of the image that is in the middle. */
interface Camera {
  scale: number;
  x: number;
  y: number;
}

interface Props {
  label: string;
  width: number;
  height: number;
  /** It is stretched to the image's size. */
  source?: HTMLCanvasElement;
  isFlipped: boolean;
  outline?: Path2D;
  mark?: Point;
  cursor?: Point;
  onCursor: (texel: Point | undefined) => void;
  onPick: (texel: Point) => void;
}

/** Dark under light, so that a line shows on any colour. */
function stroke(context: CanvasRenderingContext2D, path: Path2D, colour: string, width: number): void {
  for (const [strokeStyle, lineWidth] of [
    ["#000", width * 2.2],
    [colour, width],
  ] as const) {
    Object.assign(context, { strokeStyle, lineWidth, lineCap: "square" });
    context.stroke(path);
  }
}

function around([x, y]: Point, scale: number, leastPixels: number): Path2D {
  const [path, side] = [new Path2D(), Math.max(1, leastPixels / scale)];
  path.rect(x + 0.5 - side / 2, y + 0.5 - side / 2, side, side);
  return path;
}

export function Canvas({ label, width, height, source, isFlipped, outline, mark, cursor, onCursor, onPick }: Props) {
  const element = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ x: number; y: number; camera: Camera; hasMoved: boolean } | null>(null);
  const [[across, down], setBox] = useState([0, 0]);
  const [chosen, setCamera] = useState<Camera>();
  const fitting = Math.max(Math.min((across - 2 * MARGIN) / width, (down - 2 * MARGIN) / height), 1e-3);
  const camera = chosen ?? { scale: fitting, x: width / 2, y: height / 2 };
  const { scale } = camera;
  const upwards = isFlipped ? 1 : -1;

  useEffect(() => {
    const observer = new ResizeObserver(
      ([entry]) => entry && setBox([entry.contentRect.width, entry.contentRect.height]),
    );
    if (element.current) observer.observe(element.current);
    // Whatever had the focus has gone, as the button that holds a frame has.
    if (document.activeElement === document.body) element.current?.focus({ focusVisible: false } as FocusOptions);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const context = element.current?.getContext("2d");
    if (!context) return;
    Object.assign(context.canvas, {
      width: Math.round(across * devicePixelRatio),
      height: Math.round(down * devicePixelRatio),
    });
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(scale, 0, 0, upwards * scale, across / 2, down / 2);
    context.translate(-camera.x, -camera.y);
    context.imageSmoothingEnabled = scale < 1;
    if (source) context.drawImage(source, 0, 0, width, height);
    if (outline) stroke(context, outline, "#ffd83d", 1.5 / scale);
    if (cursor) stroke(context, around(cursor, scale, 5), "#fff", 1 / scale);
    if (mark) stroke(context, around(mark, scale, 13), "#4dd2ff", 2 / scale);
  });

  const pointAt = ({ offsetX, offsetY }: MouseEvent): Point => [
    camera.x + (offsetX - across / 2) / scale,
    camera.y + (upwards * (offsetY - down / 2)) / scale,
  ];
  const texelAt = ([x, y]: Point): Point | undefined =>
    x >= 0 && y >= 0 && x < width && y < height ? [Math.floor(x), Math.floor(y)] : undefined;
  const focus = (): Point => cursor ?? mark ?? texelAt([camera.x, camera.y]) ?? [0, 0];

  /** The point stays where it is on the screen. */
  function zoom(factor: number, [x, y]: Point = focus().map((it) => it + 0.5) as Point) {
    const next = Math.min(scale * factor, Math.max(MOST_SCALE, fitting));
    const kept = scale / next;
    setCamera(
      next <= fitting ? undefined : { scale: next, x: x + (camera.x - x) * kept, y: y + (camera.y - y) * kept },
    );
  }

  function onKeyDown(event: KeyboardEvent) {
    const [arrow, [x, y], step] = [ARROWS[event.key], focus(), event.shiftKey ? 10 : 1];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) {
      const next = texelAt([x + arrow[0] * step, y - upwards * arrow[1] * step]) ?? [x, y];
      const isInView =
        Math.abs(next[0] - camera.x) * scale < across / 2 && Math.abs(next[1] - camera.y) * scale < down / 2;
      if (!isInView) setCamera({ scale, x: next[0], y: next[1] });
      onCursor(next);
    } else if (event.key === "Enter" || event.key === " ") onPick([x, y]);
    else if (event.key === "+" || event.key === "=") zoom(ZOOM_STEP);
    else if (event.key === "-") zoom(1 / ZOOM_STEP);
    else if (event.key === "0") setCamera(undefined);
    else return;
    event.preventDefault();
  }

  function onPointerMove(event: PointerEvent) {
    const start = press.current;
    if (!start) return onCursor(texelAt(pointAt(event)));
    const [right, lower] = [event.clientX - start.x, event.clientY - start.y];
    start.hasMoved ||= Math.hypot(right, lower) > CLICK_PIXELS;
    if (start.hasMoved)
      setCamera({ scale, x: start.camera.x - right / scale, y: start.camera.y - (upwards * lower) / scale });
  }

  return (
    <div class="canvas">
      <canvas
        ref={element}
        tabIndex={0}
        aria-label={`${label}. Arrow keys move, Enter asks about a pixel, plus and minus zoom.`}
        onKeyDown={onKeyDown}
        onWheel={(event) => {
          event.preventDefault();
          zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), pointAt(event));
        }}
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = { x: event.clientX, y: event.clientY, camera, hasMoved: false };
        }}
        onPointerMove={onPointerMove}
        onPointerUp={(event) => {
          const texel = press.current?.hasMoved === false && texelAt(pointAt(event));
          press.current = null;
          if (texel) onPick(texel);
        }}
        onPointerLeave={() => onCursor(undefined)}
      />
      <div class="zoom joined">
        <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" title="Fit the picture (0)" onClick={() => setCamera(undefined)}>
          {Math.round(scale * 100)}%
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoom(ZOOM_STEP)}>
          +
        </button>
      </div>
    </div>
  );
}
