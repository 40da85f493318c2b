// Turns the paths that a caller wrote, with or without a commit, into those of the mirror. The servers are asked every
// time, so that a file which was once downloaded is never served after they have dropped it.

import { posix } from "node:path";
import { DowseError, hasCode } from "@dowse/base";
import { type Arguments, aside, type Request } from "@dowse/core";
import { sourceFile } from "@dowse/sources";
import { explainOmission, folderOf, query, type Revision, splitPath } from "@dowse/zoekt";
import type { ZoektFiles } from "./files.ts";

const MAX_PATH = 4_096;
const MAX_READINGS = 6;
/** Where a locator's path may end: at its lines, or at a symbol. */
const PATH_END = /:\d+(?:-L?\d*|:\d+)?:?$|#/g;
const ANY_FILE = /^#|^[^/#:]*(::[^/#:]*)*$/;

export async function pinPaths(request: Request, files: ZoektFiles, normal: Arguments): Promise<Arguments> {
  const { path, name, locators, lookFirst } = normal as Record<"path" | "name", string | undefined> &
    Record<"locators" | "lookFirst", string[] | undefined>;
  const places = new PathPinner(request, files);
  const pinned = { ...normal };
  if (path !== undefined) pinned.path = await places.pin(path, [path.length]);
  if (Array.isArray(normal.paths))
    pinned.paths = await Promise.all(normal.paths.map((one: string) => places.pin(one, [one.length])));
  // A heading may hold these signs too, so only a commit makes it certain that this is an id.
  if (name && /\/.*#/.test(name)) {
    pinned.name = await places.pinLocator(name).catch((error: unknown) => {
      if (splitPath(name) || !isAbsence(error)) throw error;
      return name;
    });
  }
  if (lookFirst) {
    const { found, errors } = await each(lookFirst, (one) => places.pin(one, [one.length]));
    for (const { message } of errors) request.report.add("interpretation", `lookFirst: ${message}.`);
    pinned.lookFirst = found.length > 0 ? found : undefined;
  }
  if (locators) {
    const { found, errors } = await each(locators, async (one) =>
      ANY_FILE.test(one) ? one : places.pinLocator(one),
    );
    const [first] = errors;
    if (first && found.length === 0)
      throw new DowseError(first.code, errors.map(({ message }) => message).join("\n"), first.hint);
    for (const { message, hint } of errors) request.report.add("bad_item", `${message}. ${hint}`);
    pinned.locators = found;
  }
  return pinned;
}

/** One bad path must not cost the others their answers. */
async function each(
  all: readonly string[],
  pin: (one: string) => Promise<string>,
): Promise<{ found: string[]; errors: DowseError[] }> {
  const found: string[] = [];
  const errors: DowseError[] = [];
  for (const one of all) {
    try {
      found.push(await pin(one));
    } catch (error) {
      if (!(error instanceof DowseError) || error.code === "cancelled") throw error;
      errors.push(error);
    }
  }
  return { found, errors };
}

function isAbsence(error: unknown): boolean {
  return hasCode(error, "bad_path");
}

class PathPinner {
  constructor(
    private readonly request: Request,
    private readonly files: ZoektFiles,
  ) {}

  /** File names may hold `:` and `#`, so the reading whose path exists wins. */
  pinLocator(locator: string): Promise<string> {
    const ends = [...locator.matchAll(PATH_END)].map(({ index }) => index).slice(0, MAX_READINGS);
    return this.pin(locator, [...ends, locator.length]);
  }

  /** `written` with its start, up to the first of `ends` that gives a path which exists, in the mirror's form. */
  async pin(written: string, ends: readonly number[]): Promise<string> {
    const doubts = new Set<string>();
    for (const end of ends.filter((one) => one <= MAX_PATH)) {
      const path = await this.find(posix.normalize(written.slice(0, end)).replace(/\/$/, ""), doubts);
      if (path !== undefined) return path + written.slice(end);
    }
    const absent = `${written.slice(0, Math.min(ends[0] as number, 300))} is not in ${this.files.endpoint.name}`;
    if (doubts.size > 0)
      throw new DowseError("remote", `${absent}, as far as is known`, [...doubts].join(" "));
    const hint = "A path starts with its repository's name, as list_files (dowse files) shows.";
    throw new DowseError("bad_path", absent, hint);
  }

  private async find(path: string, doubts: Set<string>): Promise<string | undefined> {
    if (path === ".") return path;
    const { request, files } = this;
    const asked = splitPath(path);
    const starts = path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
    const { revisions, problems } = await files
      .serversFor(request)
      .revisions(
        asked
          ? query.repositories([asked.repository])
          : query.or(query.repositories(starts), query.repositoriesUnder(path)),
      );
    for (const problem of problems) doubts.add(problem);

    const fitOf = ({ repository, commit }: Revision): number =>
      repository.length + Number(commit === asked?.commit);
    const [revision] = revisions
      .filter(({ repository }) => asked || starts.includes(repository))
      .sort((a, b) => fitOf(b) - fitOf(a));
    const name = asked?.name ?? path.slice((revision?.repository.length ?? 0) + 1);
    const pinned = revision && posix.join(folderOf(revision), name);
    if (!pinned || !(await this.fetch(pinned, name, doubts))) {
      if (!revisions.some(({ repository }) => repository.startsWith(`${path}/`))) return undefined;
      files.mirror.makeFolder(path);
      return path;
    }
    if (asked && asked.commit !== revision.commit)
      request.report.add(
        "stale",
        `Zoekt has ${revision.repository} at ${revision.commit}, not ${asked.commit}, so lines may have moved.`,
      );
    return pinned;
  }

  /** Whether there is such a file or folder. If so, it is now in the mirror. */
  private async fetch(path: string, name: string, doubts: Set<string>): Promise<boolean> {
    const { request, files } = this;
    const listing = await files.list(request, { path }, {}, undefined, { maxFiles: 1 });
    const [first] = listing.files;
    if (!first) {
      for (const problem of listing.problems) doubts.add(problem);
      return false;
    }
    if (first.name !== name) {
      files.mirror.makeFolder(path);
      return true;
    }
    request.access.admit(path);
    if (first.omission) {
      const message = `${path} is not in Zoekt's index: ${explainOmission(first.omission)}`;
      throw new DowseError("not_found", message, "Give the repository's URL as the target to read it.");
    }
    const attempt = aside(request);
    if ((await files.download(attempt, [sourceFile(path)])).length > 0) return true;
    throw new DowseError(
      "remote",
      `${path} could not be downloaded. ${attempt.report.warnings.join(" ")}`,
      "Try again.",
    );
  }
}
