// `npm run docs` rewrites the generated lists and pages. A test fails when one is out of date.
import { writeFileSync } from "node:fs";
import { tsImport } from "tsx/esm/api";

// First, since the pages are made from them.
const { registries } = await tsImport("./src/registries.ts", import.meta.url);
for (const [path, text] of registries()) writeFileSync(path, text);

const { generatedPages } = await tsImport("./src/pages.ts", import.meta.url);
for (const [path, text] of generatedPages()) writeFileSync(path, text);
