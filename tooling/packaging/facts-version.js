import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** All the code that decides what a file's facts are, or how they are stored. A new symbols engine counts by itself. */
function sourcesIn(packages) {
  const extractors = readdirSync(join(packages, "engines"))
    .sort()
    .map((name) => sourceFiles(join(packages, "engines", name, "src")))
    .filter((files) => files.some((path) => readFileSync(path).includes("extractFacts")));
  const shared = ["index/src/facts", "languages/src"].map((source) => sourceFiles(join(packages, source)));
  return [...extractors, ...shared].flat();
}

/** Changes whenever stored facts may differ from what this build would extract. */
export function factsVersion(root, dependencies) {
  const grammars = Object.entries(dependencies).filter(([name]) => name.startsWith("@ast-grep/"));
  const hash = createHash("sha256").update(JSON.stringify(grammars));
  for (const path of sourcesIn(join(root, "packages"))) hash.update(readFileSync(path));
  return hash.digest("hex").slice(0, 16);
}

function sourceFiles(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name !== "fixtures")
    .sort()
    .flatMap((name) => sourceFiles(join(path, name)));
}
