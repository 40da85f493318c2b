// The files that a rename must account for: those that a search covers, and those that git knows of beyond them,
// which lie outside the root or a sparse checkout, or are untracked and named only by a `.ignore` file.
import { constants } from "node:buffer";
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { DowseError } from "@dowse/base";
import { type Request, withheldFrom } from "@dowse/core";
import { type Checkout, openAround } from "@dowse/core/git";
import { selectFiles } from "@dowse/core/planner";
import { readBlobs } from "@dowse/git";
import { codeView, decodeText, readListedFile, type Source } from "@dowse/sources";
import { hasWord } from "../words.ts";

/** Why git may not be usable here: it is not installed, this is no repository, or the repository is out of bounds. */
const NO_GIT = new Set(["setup", "bad_path", "outside_roots"]);
const BLOBS_AT_ONCE = 500;

/** A file that holds the name. Its path is relative to the source's root. */
export interface Holder {
  path: string;
  text: string;
  /** Why it cannot be edited. */
  obstacle?: "holds a NUL" | "not checked out" | "outside the root" | undefined;
}

export class RenameFiles {
  private constructor(
    private readonly request: Request,
    private readonly source: Source,
    /** On disk, but left out of a search for text. */
    readonly unlisted: readonly string[],
    /** The blob of each file that a sparse checkout leaves out, by path. */
    private readonly absent: ReadonlyMap<string, string>,
    /** The files of the repository that lie outside the source, by their way from it. */
    private readonly outside: readonly string[] = [],
    private readonly checkout?: Checkout,
  ) {}

  static async open(request: Request, source: Source): Promise<RenameFiles> {
    const { files } = await selectFiles(request, { path: source.shown("") || ".", includeHidden: true });
    // An index knows no text of a file that it takes for binary.
    const binary = files.filter(({ form }) => form === "binary").map(({ path }) => path);
    const checkout = source.only ? undefined : await checkoutOf(request, source);
    if (!checkout) return new RenameFiles(request, source, binary, new Map());

    const folder = checkout.pathOf(source.root);
    const isWithheld = withheldFrom(request, source);
    const listed = new Set(files.map(({ path }) => path));
    const unlisted = new Set(binary);
    const absent = new Map<string, string>();
    const outside = new Set<string>();
    let isTracked = false;
    const listing = ["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"];
    for (const record of await checkout.repository.records(listing)) {
      const [, tag, blob, inRepository = ""] = /^(.) (?:\d{6} (\w+) \d\t)?(.*)$/s.exec(record) ?? [];
      const path = posix.relative(`/${folder}`, `/${inRepository}`);
      const isOutside = path.startsWith("../");
      isTracked ||= !isOutside && blob !== undefined;
      if (listed.has(path) || isWithheld(path) || checkout.hides({ path: inRepository })) continue;
      if (existsSync(source.absolute(path))) (isOutside ? outside : unlisted).add(path);
      else if (tag === "S" && blob && !record.startsWith("S 160000")) absent.set(path, blob);
    }
    // A folder that merely lies inside a repository is no part of its project.
    if (!isTracked) return new RenameFiles(request, source, [...unlisted], new Map());
    return new RenameFiles(request, source, [...unlisted], absent, [...outside], checkout);
  }

  /** `mayBeCode` spares reading files that could only be binary, or could not be fetched. */
  async holding(name: string, mayBeCode: (path: string) => boolean): Promise<Holder[]> {
    const { request, source } = this;
    const scope = { path: source.shown("") || ".", includeHidden: true };
    const { files } = await selectFiles(request, scope, { containing: { text: name } });
    const holders: Holder[] = [];
    const paths = [
      ...files.map(({ path }) => path),
      ...[...this.unlisted, ...this.outside].filter(mayBeCode),
    ];
    for (const path of new Set(paths)) {
      const read = readListedFile(source.absolute(path), constants.MAX_STRING_LENGTH);
      if ("unreadable" in read) request.report.skip(source, [{ path, reason: read.unreadable }]);
      if ("tooLarge" in read)
        request.report.skip(source, [{ path, reason: "it is over 512 MB, too large to edit" }]);
      const text = "bytes" in read ? this.textOf(path, read.bytes) : "";
      if (!hasWord(text, name)) continue;
      const obstacle = text.includes("\0") ? "holds a NUL" : undefined;
      holders.push({ path, text, obstacle: path.startsWith("../") ? "outside the root" : obstacle });
    }
    return [...holders, ...(await this.absentHolding(name, mayBeCode))];
  }

  private async absentHolding(name: string, mayBeCode: (path: string) => boolean): Promise<Holder[]> {
    const holders: Holder[] = [];
    const wanted = [...this.absent].filter(([path]) => mayBeCode(path));
    while (this.checkout && wanted.length > 0) {
      const batch = wanted.splice(0, BLOBS_AT_ONCE);
      const blobs = await readBlobs(
        this.checkout.repository,
        batch.map(([, blob]) => blob),
      ).catch((error: unknown) => {
        // Some versions of git stop at a blob that a partial clone has not fetched.
        this.request.signal.throwIfAborted();
        if (error instanceof DowseError) return [];
        throw error;
      });
      for (const [index, [path]] of batch.entries()) {
        const bytes = blobs[index];
        // What has not been fetched may hold anything.
        const text = bytes ? this.textOf(path, bytes) : name;
        if (hasWord(text, name)) holders.push({ path, text, obstacle: "not checked out" });
      }
    }
    return holders;
  }

  private textOf(path: string, bytes: Buffer): string {
    const text = decodeText(bytes, this.request.encoding) ?? bytes.toString();
    return codeView(path, text) ?? text;
  }
}

async function checkoutOf(request: Request, source: Source): Promise<Checkout | undefined> {
  try {
    return (await openAround(request, source.root)).checkout;
  } catch (error) {
    if (!(error instanceof DowseError && NO_GIT.has(error.code))) throw error;
    if (error.code === "outside_roots")
      request.report.add("left_out", `${error.message}, so uses there were not looked for.`);
    return undefined;
  }
}
