// The choices of how an image is shown.

import { type Image, textureId, toImage } from "../images/image";
import type { Channel, Range } from "../images/painting";
import { change } from "../route";
import { numberText } from "../text";

const FACES = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
const CHANNELS: [string, Channel][] = [
  ["RGB", null],
  ["R", 0],
  ["G", 1],
  ["B", 2],
  ["A", 3],
];

export function Channels({ chosen, onChoose }: { chosen: Channel; onChoose: (channel: Channel) => void }) {
  return (
    <fieldset class="joined" aria-label="Channel">
      {CHANNELS.map(([name, channel]) => (
        <button key={name} type="button" aria-pressed={channel === chosen} onClick={() => onChoose(channel)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

export function RangeFields({
  range,
  onChange,
  onFit,
}: {
  range: Range;
  onChange: (range: Range) => void;
  onFit: () => void;
}) {
  const field = (end: 0 | 1, label: string) => (
    <input
      type="number"
      step="any"
      aria-label={label}
      title={label}
      value={numberText(range[end], 5)}
      onChange={({ currentTarget: { valueAsNumber: value } }) => {
        if (Number.isFinite(value) && value !== range[1 - end])
          onChange(end === 0 ? [value, range[1]] : [range[0], value]);
      }}
    />
  );
  return (
    <fieldset class="range" aria-label="Range">
      {field(0, "Shown as black")} to {field(1, "Shown as white")}
      <button type="button" title="From the least value to the greatest" onClick={onFit}>
        Fit
      </button>
    </fieldset>
  );
}

function Choice({
  label,
  names,
  chosen,
  onChoose,
}: {
  label: string;
  names: string[];
  chosen: number;
  onChoose: (index: number) => void;
}) {
  if (names.length < 2) return null;
  return (
    <select aria-label={label} value={chosen} onChange={(event) => onChoose(Number(event.currentTarget.value))}>
      {names.map((name, index) => (
        <option key={name} value={index}>
          {label} {name}
        </option>
      ))}
    </select>
  );
}

/** The level, the layer and the face of a texture. */
export function Parts({ of: { texture, index, step, layer } }: { of: NonNullable<Image["of"]> }) {
  const layersIn = (step: number) => texture.levels[step]?.[2] ?? 1;
  const show = (step: number, layer: number) =>
    change(toImage(textureId(index, step, Math.min(layer, layersIn(step) - 1))), true);
  const faces = texture.is_cube ? FACES.length : 1;
  const [face, whole] = [layer % faces, Math.floor(layer / faces)];
  const levels = texture.levels.map(([width, height], at) => `${texture.base + at}: ${width} × ${height}`);
  const layers = Array.from({ length: layersIn(step) / faces }, (_, at) => String(at));
  return (
    <>
      <Choice label="Level" names={levels} chosen={step} onChoose={(it) => show(it, layer)} />
      <Choice label="Layer" names={layers} chosen={whole} onChoose={(it) => show(step, it * faces + face)} />
      <Choice
        label="Face"
        names={FACES.slice(0, faces)}
        chosen={face}
        onChoose={(it) => show(step, whole * faces + it)}
      />
    </>
  );
}
