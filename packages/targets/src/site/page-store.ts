import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJson, sha256, touch, writeAtomically } from "@dowse/base";
import type { SitePage } from "./page.ts";

/** Part of every key. Raise it with any change to how pages are converted. */
export const CONVERSION = 4;

export interface StoredPage {
  /** The request headers that ask whether it has changed. */
  conditions: Record<string, string>;
  page: SitePage;
}

/** A site's pages as last fetched, so that reading it again, or after an interruption, downloads only what changed. */
export class SitePageStore {
  private readonly folder: string;

  constructor(cacheDir: string, root: URL) {
    // Among the targets, so that it is evicted and cleaned with them.
    this.folder = join(cacheDir, "targets", `pages-${hashOf(`${CONVERSION} ${root}`)}`);
    touch(this.folder);
  }

  get(url: URL): StoredPage | undefined {
    return readJson<StoredPage>(join(this.folder, hashOf(url.href)));
  }

  put(url: URL, headers: Headers, page: SitePage): void {
    const file = join(this.folder, hashOf(url.href));
    const [etag, modified] = [headers.get("etag"), headers.get("last-modified")];
    // A date has whole seconds, so it says nothing of a page that changed in the second it was served.
    const isReliable = modified && modified !== headers.get("date");
    const conditions = etag ? { "if-none-match": etag } : isReliable && { "if-modified-since": modified };
    if (conditions)
      writeAtomically(file, JSON.stringify({ conditions, page }), { ownerOnly: true, flush: false });
    else rmSync(file, { force: true });
  }

  discard(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function hashOf(text: string): string {
  return sha256(text).slice(0, 32);
}
