import { render } from "preact";
import { App } from "./app/App";
import { go, routeOf } from "./route";
import { contents } from "./source";

// A file opens where it was saved, or at the first pixel that was asked about.
const asked = contents?.state.frames.find((it) => it.pixels.length > 0);
if (location.hash === "" && contents?.route) go(routeOf(contents.route), true);
else if (location.hash === "" && asked && contents?.route === undefined)
  go({ frame: asked.id, pixel: asked.pixels[0]?.query }, true);

const root = Object.assign(document.createElement("div"), { id: "page" });
document.getElementById("plain")?.replaceWith(root);
render(<App />, root);
