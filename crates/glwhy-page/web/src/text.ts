// Numbers and text as the page shows them.

/** An escaped backslash, or a character that would hide or reorder the text around it. */
const UNPRINTABLE = /\\\\|\\u00[01][0-9a-f]|\\[bfr]|[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Parses JSON, with a visible stand-in for each such character. */
export function parse<T>(json: string): T {
  return JSON.parse(json.replace(UNPRINTABLE, (found) => (found === "\\\\" ? found : found === "\\r" ? "" : "\ufffd")));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function numberText(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
  return Number.isInteger(value) && Math.abs(value) < 1e10 ? String(value) : String(Number(value.toPrecision(digits)));
}

/** Depths lie close together, so a lone number gets more digits. */
export function valueText(parts: number[]): string {
  return parts.length === 1 ? numberText(parts[0] ?? 0, 7) : `(${parts.map((it) => numberText(it)).join(", ")})`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
