// One reading of a site, as the files of a cache entry.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addTo, listed } from "@dowse/base";
import { SNAPSHOT_DIGITS, siteName } from "../site-spec.ts";
import type { FetchedSite } from "./fetch-site.ts";
import type { Page } from "./page.ts";

/** Holds what is known about the pages. No page's path starts with a dot. */
export const RECORDS = ".site";
const GAPS_NAMED = 3;

interface Records {
  about: { origin: string; root: string; notes: string[]; gaps: string[] };
  /** Apart, since only `read` needs it and it may be large. */
  places: { aliases: [string, string][]; anchors: [string, Page["anchors"]][] };
}

export function readRecord<Name extends keyof Records>(folder: string, name: Name): Records[Name] {
  return JSON.parse(readFileSync(join(folder, RECORDS, `${name}.json`), "utf8")) as Records[Name];
}

export function snapshotOf(site: FetchedSite, start: URL): { hash: string; files: Map<string, Buffer> } {
  const { scope, origin, crawl } = site;
  const pages = [...crawl.pages].sort(([a], [b]) => (a < b ? -1 : 1));
  const files = new Map<string, Buffer>();
  const taken = new Set<string>();
  for (const [path, { markdown }] of pages) {
    // Elsewhere, two names that differ only in case are one file.
    const fold = (name: string): string => (process.platform === "linux" ? name : name.toLowerCase());
    let free = path;
    for (let copy = 2; taken.has(fold(free)); copy++) free = path.replace(/\.md$/, `~${copy}.md`);
    taken.add(fold(free));
    files.set(free, markdown);
  }
  const records: Records = {
    about: { origin, root: scope.root.href, notes: notesOn(site, start), gaps: gapsIn(site) },
    places: { aliases: [...crawl.aliases], anchors: pages.map(([path, { anchors }]) => [path, anchors]) },
  };
  for (const [name, record] of Object.entries(records))
    files.set(`${RECORDS}/${name}.json`, Buffer.from(JSON.stringify(record)));
  const hash = createHash("sha256");
  for (const [path, content] of files) hash.update(`${path}\0${content.length}\0`).update(content);
  return { hash: hash.digest("hex").slice(0, SNAPSHOT_DIGITS), files };
}

function notesOn({ scope, crawl: { pages, unlisted, queried } }: FetchedSite, start: URL): string[] {
  const notes: string[] = [];
  if (scope.pathOf(start) === undefined) notes.push(`It redirects to ${scope.root}, so that was read.`);
  if (queried)
    notes.push(`Pages that differ only by a query string were not read, such as ${queried.slice(0, 200)}`);
  const [example] = unlisted.values();
  if (example) {
    const count = `${unlisted.size} linked ${unlisted.size === 1 ? "page" : "pages"}`;
    notes.push(`llms.txt leaves out ${count}. To read one, make it the target: ${siteName(example)}`);
  } else if (pages.size === 1 && scope.root.pathname !== "/") {
    const above = siteName(new URL("..", scope.root));
    notes.push(`Only one page was found under this path. For its neighbours, use ${above}`);
  }
  return notes;
}

/** One line for each cause. */
function gapsIn({ scope, crawl }: FetchedSite): string[] {
  const byProblem = new Map<string, string[]>();
  for (const [url, problem] of crawl.gaps) {
    const name = url.startsWith(scope.root.href) ? url.slice(scope.root.href.length) || url : url;
    addTo(byProblem, problem, name.slice(0, 200));
  }
  const lines = [...byProblem].map(([problem, names]) => {
    return `Skipped ${listed(names, GAPS_NAMED)}: ${names.length > 1 ? "each" : "it"} ${problem}.`;
  });
  const rest = [...byProblem.values()].slice(8).flat().length;
  return rest > 0 ? [...lines.slice(0, 8), `Skipped ${rest} more for other reasons.`] : lines;
}
