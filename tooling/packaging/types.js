// Writes dist/types. tsdown's own declaration step does not work with TypeScript 7.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { tsImport } from "tsx/esm/api";

const root = fileURLToPath(new URL("../..", import.meta.url));
const tsc = [`${root}/node_modules/typescript/bin/tsc`, "--project", "tooling/packaging/tsconfig.types.json"];
execFileSync(process.execPath, tsc, { cwd: root, stdio: ["ignore", 2, 2] });

// Users have none of the inner packages, so the one import between them becomes a path.
const contract = `${root}/dist/types/engines/contract/src/public.d.ts`;
writeFileSync(
  contract,
  readFileSync(contract, "utf8").replace("@dowse/base/error", "../../../base/src/error.js"),
);

const { libraryTypes } = await tsImport("@dowse/docgen/library-types", import.meta.url);
writeFileSync(`${root}/dist/types/index.d.ts`, libraryTypes());
