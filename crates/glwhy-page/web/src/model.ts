// What glwhy sends. The Rust types in `../../src` say what each field means.

export type Severity = "error" | "warning" | "note";
/** JSON has no form for NaN and infinity. */
export type Part = number | "NaN" | "inf" | "-inf";
export type Point = [x: number, y: number];

export interface Picture {
  caption: string;
  png: string;
}
export interface Quote {
  place: string;
  label: string;
  parts: [string, string, string];
  is_guilty: boolean;
}
export interface StackLine {
  text: string;
  is_own: boolean;
}
export interface Call {
  short: string;
  quotes: Quote[];
  stack: StackLine[];
}
export interface Stage {
  name: string;
  verdict: "passed" | "blocked" | "unknown";
  detail: string;
}

export type InputKind =
  "target" | "shader" | "argument" | "state" | "attribute" | "indices" | "texture" | "block" | "uniform";

export interface Input {
  kind: InputKind;
  name: string;
  value: string;
  rows?: string[][];
  detail?: string;
  set_at: number | null;
  when?: string;
  is_minor: boolean;
  is_odd: boolean;
  reader?: string;
  target?: number;
  shader?: number;
  made_by?: number;
}

export interface Card {
  severity: Severity;
  rule: string;
  tags: string[];
  message: string;
  is_shown_by_default: boolean;
  quotes: Quote[];
  facts: { name: string; lines: string[]; is_code: boolean }[];
  stages: Stage[];
  inputs: Input[];
  calls: Call[];
  pictures: Picture[];
  help: string | null;
  stacks: [string, StackLine[]][];
  about: string | null;
}

export interface Run {
  summary: string;
  contexts: string[];
  remarks: string[];
  cards: Card[];
}
export interface Comparison {
  remarks: string[];
  pictures: [Picture | null, Picture | null];
  cards: Card[];
}

export interface FrameEvent {
  kind: string;
  function: string;
  label: string | null;
  call: number;
  groups: string[];
  objects: string[];
  targets: number[];
  inputs: number[];
  changed: number | null;
  why_nothing: string | null;
}

export interface Target {
  name: string;
  width: number;
  height: number;
  format: string | null;
  counts_from_top: boolean;
  picture: Picture | null;
}

export interface Texture {
  name: string;
  format: string;
  base: number;
  levels: [width: number, height: number, layers: number][];
  is_cube: boolean;
  is_repeat: boolean;
  is_incomplete: boolean;
  readers: [event: number, sampler: string][];
}

export interface Overview {
  summary: string;
  notes: string[];
  shown: number | null;
  events: FrameEvent[];
  inputs: Input[];
  calls: Call[];
  targets: Target[];
  textures: Texture[];
  shaders: { title: string; lines: [place: string, text: string][] }[];
}

export interface Texels {
  width: number;
  height: number;
  form: "bytes" | "floats" | "signed" | "unsigned" | "depth" | "stencil" | "mask";
  data: string;
}

export interface Course {
  stages: Stage[];
  suspects: number[];
  outline: Texels | null;
  notes: string[];
}

export interface Colour {
  text: string;
  parts: Part[];
}
export interface Link {
  image: string | null;
  at: Point | null;
  before: number | null;
  texel: number | null;
}

export interface LineValue {
  kind: "input" | "lookup" | "assignment" | "parameter" | "return" | "call" | "output" | "discard";
  name: string;
  value: string;
  is_odd: boolean;
  is_cause: boolean;
  link?: Link;
}

export interface Invocation {
  title: string;
  lines: { place: string; text: string; values: LineValue[] }[];
}

export interface PixelEvent {
  number: number;
  title: string;
  primitive: string | null;
  word: string;
  has_written: boolean;
  result: Colour | null;
  remark: string | null;
  call: number;
  stopped_at: number | null;
  copied: number[];
  invocations: Invocation[];
  inputs: Input[];
  notes: string[];
}

export interface Texel {
  target: string;
  link: Link;
  value: Colour;
  events: [event: number, isFarSide: boolean][];
  causes: [Card, event: number][];
  trail: number[];
  origin: string | null;
  subject: number | null;
}

export interface PixelAnswer {
  texels: Texel[];
  events: PixelEvent[];
  calls: Call[];
  notes: string[];
}

export interface Frame {
  id: number;
  number: number;
  window: string | null;
  trigger: "page" | "break" | "number" | null;
  answers: string[];
  pixels: { query: string; title: string }[];
}

export type Phase =
  | { name: "running" | "holding" }
  | { name: "counting"; seconds: number }
  | { name: "held"; frame: number }
  | { name: "ended"; how: string; is_crash: boolean };

export interface Live {
  phase: Phase;
  windows: { id: [number, number]; title: string; is_chosen: boolean }[];
  work: string | null;
  dropped: number;
}

export interface State {
  title: string;
  version: string;
  frames: Frame[];
  live: Live | null;
}
export interface Preview {
  frame: number;
  width: number;
  height: number;
  picture: Picture | null;
}

/** What a file holds. */
export interface Contents {
  state: State;
  run?: Run | null;
  comparison?: Comparison;
  answers: Record<string, unknown>;
  /** Where the page was when it was saved. */
  route?: string;
}

export type Control =
  { name: "hold"; seconds: number } | { name: "resume" } | { name: "choose"; window: [number, number] };
