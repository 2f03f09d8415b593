// What the page can tell of a frame before it has asked about it.

import type { Frame } from "../model";

export const hasCapture = (frame: Frame) => frame.answers.includes(`${frame.id}/overview`);
export const frameTitle = (frame: Frame) => `Frame ${frame.number}${frame.window ? ` of ${frame.window}` : ""}`;
