// The modules that list every engine, and each kind of rule that loads only where it is needed.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGES = fileURLToPath(new URL("../../../packages", import.meta.url));
const LANGUAGES = join(PACKAGES, "languages/src");

/** Each module's path, with the text it should hold. */
export function registries(): Map<string, string> {
  return new Map([
    [join(PACKAGES, "core/src/engines/all.ts"), moduleOf(engineExports())],
    [join(LANGUAGES, "all-facts.ts"), moduleOf(ruleExports("facts.ts", "Facts"))],
    [join(LANGUAGES, "all-outlines.ts"), moduleOf(ruleExports("outline.ts", "Outline"))],
    [join(LANGUAGES, "all-respellings.ts"), moduleOf(ruleExports("respellings.ts", "Respellings"))],
  ]);
}

function moduleOf(lines: string[]): string {
  return `// Written by \`npm run docs\`.\n\n${lines.join("\n")}\n`;
}

function engineExports(): string[] {
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGES, "core/package.json"), "utf8"));
  return Object.keys(dependencies)
    .filter((name) => name.startsWith("@dowse/engine-"))
    .sort()
    .map((name) => `export * from "${name}/entry";`);
}

function ruleExports(file: string, suffix: string): string[] {
  return readdirSync(LANGUAGES)
    .sort()
    .filter((id) => existsSync(join(LANGUAGES, id, file)))
    .map((id) => `export { ${id}${suffix} as ${id} } from "./${id}/${file}";`);
}
