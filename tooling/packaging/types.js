// Writes dist/types. tsdown's own declaration step does not work with TypeScript 7.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { tsImport } from "tsx/esm/api";

const root = fileURLToPath(new URL("../..", import.meta.url));
const tsc = [`${root}/node_modules/typescript/bin/tsc`, "--project", "tooling/packaging/tsconfig.types.json"];
execFileSync(process.execPath, tsc, { cwd: root, stdio: ["ignore", 2, 2] });

// Users have none of the inner packages, so the imports between them become paths.
const contract = `${root}/dist/types/engines/contract/src`;
for (const name of readdirSync(contract)) {
  const text = readFileSync(`${contract}/${name}`, "utf8");
  writeFileSync(`${contract}/${name}`, text.replace(/@dowse\/base\/(\w+)/g, "../../../base/src/$1.js"));
}

const { libraryTypes } = await tsImport("@dowse/docgen/library-types", import.meta.url);
writeFileSync(`${root}/dist/types/index.d.ts`, libraryTypes());
