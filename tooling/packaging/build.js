// Bundles every entry point into dist/. Only the root package's dependencies, all native, stay outside.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "tsdown";
import { entries } from "./entries.js";
import { factsVersion } from "./facts-version.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { dependencies } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"));

await build({
  config: false,
  cwd: root,
  entry: entries,
  outDir: "dist",
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: false,
  // Less text to compile at each start. Names and lines stay, for readable stack traces.
  minify: { compress: true, mangle: false, codegen: { removeWhitespace: false } },
  outputOptions: {
    comments: { legal: true, annotation: false, jsdoc: false },
    // Each module that a lazy command shares would become a file of its own, and every file slows the start.
    codeSplitting: {
      groups: [
        { name: "forward", test: /apps[\\/]daemon[\\/]src[\\/]client[\\/]command\.ts$/, priority: 4 },
        { name: "contract", test: /[\\/](base|contract|languages)[\\/]src[\\/]index\.ts$/, priority: 3 },
        // With the two modules that a parser process shares with the library, which it need then not load.
        {
          name: "sources",
          test: /packages[\\/](sources[\\/]src[\\/]index|.*[\\/]src[\\/](records|grammars))\.ts$/,
          priority: 2,
        },
        { name: "core", test: /packages[\\/]library[\\/]src[\\/]index\.ts$/, priority: 1 },
      ],
    },
  },
  define: {
    // React's development build is far larger and slower.
    "process.env.NODE_ENV": '"production"',
    // write-file-atomic is CommonJS.
    __filename: "import.meta.filename",
  },
  alias: {
    // Its main file is UMD, whose requires a bundler cannot follow.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
  },
  // Building a zod schema has no side effect, so the many that the SDK never uses can go.
  treeshake: { manualPureFunctions: ["z"] },
  logLevel: "warn",
  deps: { neverBundle: [...Object.keys(dependencies), "react-devtools-core"], onlyBundle: false },
});
writeFileSync(`${root}/dist/facts-version`, factsVersion(root, dependencies));
