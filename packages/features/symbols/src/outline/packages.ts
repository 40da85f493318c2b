// The overview that opens the outline of a repository: its packages, and how they fit together.
import { basename, posix } from "node:path";
import { messageOf } from "@dowse/base";
import { type Budget, excerpt, type Request } from "@dowse/core";
import { MAX_PARSED_BYTES } from "@dowse/engine";
import { languageOfPath } from "@dowse/languages";
import { readListedText, type Source, type SourceFile, sourceFile, Tier } from "@dowse/sources";
import { MANIFEST_READERS, type Manifest } from "@dowse/targets/manifests";
import { isInDocument } from "../definition.ts";
import type { OutlinedPackage } from "./operation.ts";
import { packageRow } from "./render.ts";

const PURPOSE_LENGTH = 70;
const ENTRIES_SHOWN = 2;
const BUILD_FOLDER = /^(?:dist|lib|build|out)\/(?:(?:esm|cjs)\/)?/;

/** The largest first, as many as fit. Over budget, the smaller lose their dependencies and entries before any is left out. */
export async function packagesIn(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
  budget: Budget,
): Promise<{ packages: OutlinedPackage[]; packageCount: number } | undefined> {
  const manifests = await readManifests(request, source, files);
  if (manifests.size === 0) return undefined;
  const codeIn = new Map([...manifests.keys()].map((folder) => [folder, new Map<string, string>()]));
  for (const { path, tier } of files) {
    if (tier !== Tier.source || !languageOfPath(path) || isInDocument(path)) continue;
    let folder = posix.dirname(path);
    while (folder !== "." && !manifests.has(folder)) folder = posix.dirname(folder);
    const own = posix.relative(folder, path);
    codeIn.get(folder)?.set(own, stemOf(own));
  }
  const names = new Set([...manifests.values()].map(({ name }) => name));
  const all = [...manifests].map(
    ([folder, { name = folder, purpose, entries, dependencies }]): OutlinedPackage => {
      const code = codeIn.get(folder) as Map<string, string>;
      return {
        name,
        path: source.shown(folder),
        ...(purpose && { purpose: excerpt(purpose.replace(/\s+/g, " ").trim(), PURPOSE_LENGTH) }),
        fileCount: code.size,
        entries: sourcesOf(entries, code).slice(0, ENTRIES_SHOWN),
        dependsOn: dependencies.filter((other) => other !== name && names.has(other)),
      };
    },
  );
  all.sort((a, b) => b.fileCount - a.fileCount);
  const packages = budget.fit(
    all.map((one) => ({ ...one, entries: [], dependsOn: [] })),
    packageRow,
    1,
  ) as OutlinedPackage[];
  for (const index of packages.keys()) {
    for (const detail of ["entries", "dependsOn"] as const) {
      const fuller = { ...(packages[index] as OutlinedPackage), [detail]: all[index]?.[detail] };
      if (budget.holds(packages.with(index, fuller), packageRow)) packages[index] = fuller;
    }
  }
  return { packages, packageCount: all.length };
}

/** By folder. Those of tests, examples and vendored code are not the repository's packages. */
async function readManifests(
  request: Request,
  source: Source,
  files: readonly SourceFile[],
): Promise<Map<string, Manifest>> {
  const manifests = new Map<string, Manifest>();
  for (const [fileName, read] of Object.entries(MANIFEST_READERS)) {
    for (const { path } of files.filter((file) => posix.basename(file.path) === fileName)) {
      const folder = posix.dirname(path);
      if (manifests.has(folder) || sourceFile(posix.join(folder, "code.c")).tier !== Tier.source) continue;
      const text = readListedText(source.absolute(path), MAX_PARSED_BYTES, undefined) ?? "";
      try {
        const manifest = await read(text, basename(source.absolute(folder)));
        if (manifest.name) manifests.set(folder, manifest);
      } catch (error) {
        request.report.skip(source, [
          { path, reason: `it is not a valid manifest (${messageOf(error).split("\n")[0]})` },
        ]);
      }
    }
  }
  return manifests;
}

function stemOf(path: string): string {
  return path.replace(/(?:\.d)?\.\w+$/, "");
}

/** The files that these entries name, or else those that they are built from. `code` gives each file's stem. */
function sourcesOf(entries: readonly string[], code: ReadonlyMap<string, string>): string[] {
  const byStem = new Map(
    [...code].flatMap(([path, stem]) => (languageOfPath(path)?.embeds ? [] : [[stem, path]])),
  );
  const found = entries.map(posix.normalize).flatMap((entry) => {
    const stem = stemOf(entry);
    return code.has(entry)
      ? entry
      : (byStem.get(stem.replace(BUILD_FOLDER, "src/")) ?? byStem.get(stem) ?? []);
  });
  return [...new Set(found)];
}
