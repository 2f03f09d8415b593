// Writes the page as one file, with the policy that admits only its own script and style. `--check` only compares.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

/** @type {(entry: string) => string} */
const bundle = (entry) =>
  buildSync({ entryPoints: [entry], bundle: true, minify: true, lineLimit: 400, target: "es2022", write: false })
    .outputFiles.map((file) => file.text)
    .join("");

/** @type {(text: string) => string} */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

// Every copy of the page holds Preact, so each carries its licence.
const script = `/* Preact\n${readFileSync("node_modules/preact/LICENSE", "utf8")}*/\n${bundle("src/main.tsx")}`;
const style = bundle("src/styles/main.css");
const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'`;
const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>glwhy</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<pre id="plain"><!-- filled in --></pre>
<script id="contents" type="application/json"><!-- filled in --></script>
<script>${script}</script>
</body>
</html>
`;

for (const [name, text] of Object.entries({ "page.html": page, "policy.txt": `${policy}\n` })) {
  const path = `../generated/${name}`;
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) throw new Error(`${path} is stale; run \`cargo xtask page build\``);
}
