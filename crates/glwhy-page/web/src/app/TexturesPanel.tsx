// Every target that a frame wrote, and every texture that it read.

import { useMemo, useState } from "preact/hooks";
import { type Image, imageOf, sizeText, targetId, textureId, toImage } from "../images/image";
import { paint, usualRange } from "../images/painting";
import { useDecoded } from "../images/texels";
import type { Overview, Texels } from "../model";
import { List } from "../parts/List";
import { pictureAddress } from "../parts/Pictures";
import { matcher, Search } from "../parts/Search";
import { change } from "../route";
import { useAnswer } from "../source";
import { counted, sentence } from "../text";

function about(image: Image): string {
  if (!image.of) return `${sizeText(image)}, drawn into`;
  const { levels, is_cube, readers } = image.of.texture;
  const layers = levels[0]?.[2] ?? 1;
  const parts = [
    levels.length > 1 && counted(levels.length, "level"),
    layers > 1 && counted(layers, is_cube ? "face" : "layer"),
  ];
  return [sizeText(image), ...parts, `bound for ${counted(readers.length, "event")}`].filter(Boolean).join(", ");
}

/** Of its first small level, where it has one. */
function Thumbnail({ frame, of: { texture, index } }: { frame: number; of: NonNullable<Image["of"]> }) {
  const small = texture.levels.findIndex(([width, height]) => width * height <= 64 * 64);
  const step = small >= 0 ? small : texture.levels.findIndex(([width, height]) => width * height <= 1024 * 1024);
  const texels = useDecoded(
    useAnswer<Texels>(step < 0 ? undefined : `${frame}/texels/${textureId(index, step)}/end`).value,
  );
  const address = useMemo(
    () => texels && paint(texels, { channel: null, range: usualRange(texels, null) }).canvas.toDataURL(),
    [texels],
  );
  return address ? <img class="upturned" src={address} alt="" /> : <i class="blank" />;
}

export function TexturesPanel({
  frame,
  overview,
  image,
}: {
  frame: number;
  overview: Overview;
  image: Image | undefined;
}) {
  const [typed, setTyped] = useState("");
  const all = useMemo(() => {
    const textures = overview.textures.flatMap((it, at) => (it.is_repeat ? [] : textureId(at)));
    return [...overview.targets.map((_, at) => targetId(at)), ...textures].flatMap((it) => imageOf(overview, it) ?? []);
  }, [overview]);
  const shown = useMemo(() => {
    const matches = matcher(typed);
    return all.filter((it) => matches(`${it.name} ${it.format}`));
  }, [all, typed]);
  const row = (index: number) => {
    const it = shown[index];
    const children = it && (
      <>
        {it.of ? (
          <Thumbnail key={it.id} frame={frame} of={it.of} />
        ) : it.picture ? (
          <img src={pictureAddress(it.picture)} alt="" />
        ) : (
          <i class="blank" />
        )}
        <span>
          {sentence(it.name)}
          <small>{about(it)}</small>
        </span>
        {it.of?.texture.is_incomplete && <small class="idle">incomplete</small>}
      </>
    );
    return { children };
  };
  const chosen = shown.findIndex((it) => it.id === (image?.of ? textureId(image.of.index) : image?.id));
  return (
    <div class="chooser textures">
      <div class="bar">
        <Search label="Search the targets and textures" value={typed} onInput={setTyped} />
      </div>
      <List
        label="Targets and textures"
        count={shown.length}
        rowHeight={52}
        chosen={chosen}
        row={row}
        onChoose={(index, isClick) => change(toImage(shown[index]?.id), !isClick)}
      />
    </div>
  );
}
