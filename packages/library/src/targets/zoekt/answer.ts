// Zoekt picks candidate files, and the operation runs as usual on a local copy of them.

import { counted, DowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answer,
  configPath,
  type FileScope,
  isGap,
  type Operation,
  PageStore,
  type Request,
  readConfig,
} from "@dowse/core";
import { trimCache } from "@dowse/index";
import type { Target } from "@dowse/targets";
import { type Endpoint, endpointOf, folderOf, Mirror, query, splitPath } from "@dowse/zoekt";
import { BINARY_EXTENSIONS, mayBeText, ZoektFiles } from "./files.ts";
import { pinPaths } from "./places.ts";
import { poolFor } from "./pool.ts";

const IGNORE_FILE = ".sourcegraph/ignore";
const MAX_FILES = 1_000;

/** The others read files that no selection named, such as imports, so they would depend on what is downloaded. */
const OPERATIONS = ["search", "count", "list_files", "find_symbols", "read", "outline", "ask"];

export interface ZoektTarget extends Target {
  answer: typeof answer;
}

/** The user's config names the servers, so a confined server needs no `--allow-host` for them. */
export function openZoekt({ store, access }: Request, name: string): ZoektTarget {
  const { configDir, cacheDir, env } = store.host;
  const endpoint = endpointOf(name, readConfig(configDir).zoekt, configPath(configDir), env);
  if (access.offline)
    throw new DowseError(
      "refused",
      `${endpoint.name} is a server, and dowse is offline`,
      "Leave out --offline.",
    );
  const mirror = new Mirror(cacheDir, endpoint);
  return {
    name: endpoint.name,
    folder: mirror.root,
    isPackage: false,
    notes: [],
    answer: (...rest) => answerFromZoekt(endpoint, mirror, ...rest),
  };
}

async function answerFromZoekt(
  endpoint: Endpoint,
  mirror: Mirror,
  local: Request,
  operation: Operation,
  normal: Arguments,
  share?: number,
): Promise<Answer> {
  const { name } = endpoint;
  if (!OPERATIONS.includes(operation.name))
    throw declined(operation.name, name, `Use search with wordMatch, or the repository's URL as the target.`);
  if (normal.type === "ranked") throw declined("A ranked search", name, "Use ask.");

  const earlier =
    typeof normal.searchId === "string" ? local.store.open(PageStore).load(normal.searchId) : undefined;
  const files = new ZoektFiles(local, endpoint, mirror, earlier);
  const request = { ...local, files };
  const pinned = normal.searchId === undefined ? await pinPaths(request, files, normal) : normal;
  if (operation.name === "outline" && !request.access.locate(pinned.path as string | undefined).isFile)
    throw declined("The outline of a folder", name, "Use list_files, then outline a file.");
  if (normal.searchId === undefined) await noteBlindSpots(request, files, operation.name, pinned);
  const pool = operation.name === "ask" ? await poolFor(request, files, pinned) : undefined;
  files.pool = pool?.files;

  const part = await answer(request, operation, pinned, share);
  if (!mirror.isIntact)
    throw new DowseError("conflict", "The cache was cleared during the call", "Run it again.");
  if (mirror.isDueForTrimming()) await trimCache(request.store.host.cacheDir);

  const { output } = part;
  if ("engine" in output) output.engine = output.engine === "none" ? "zoekt" : `zoekt, ${output.engine}`;
  const wasShort = earlier?.notices.some((notice) => isGap(notice) && notice.code !== "skipped");
  if ("totalExact" in output && (files.isShort || wasShort)) output.totalExact = false;
  if (pool?.cap) (output.caps as string[]).push(pool.cap);
  return part;
}

function declined(what: string, name: string, hint: string): DowseError {
  return new DowseError("refused", `${what} is not available on ${name}`, hint);
}

// What a local search might have read and Zoekt cannot.

async function noteBlindSpots(
  request: Request,
  remote: ZoektFiles,
  operation: string,
  input: FileScope & { type?: string },
): Promise<void> {
  if (operation === "read" || request.access.locate(input.path).isFile) return;
  // Only a text search reads files whose names say nothing of what they hold.
  const readsAnyFile =
    ["search", "count"].includes(operation) && ["regex", "text"].includes(input.type ?? "regex");
  const [ignored, doubtful] = await Promise.all([
    ignoreFiles(request, remote, input),
    readsAnyFile ? doubtfulBinaries(request, remote, input) : undefined,
  ]);
  // Like any ignore file, it sets the scope of a search.
  if (ignored) request.report.add("left_out", ignored);
  if (doubtful) request.report.add("skipped", doubtful);
}

async function ignoreFiles(
  request: Request,
  remote: ZoektFiles,
  filters: FileScope,
): Promise<string | undefined> {
  const { path } = request.access.locate(filters.path);
  const within = splitPath(path);
  const place = { path: within ? folderOf(within) : path };
  const { files } = await remote.list(request, place, {}, query.files([IGNORE_FILE]), {
    maxFiles: MAX_FILES,
  });
  const [first] = files.map((file) => file.path).sort();
  const others = files.length > 1 ? `, and likewise in ${files.length - 1} more` : "";
  return first && `Zoekt leaves out the files listed in ${first}${others}.`;
}

/** A NUL also marks UTF-16, and one late in a file does not make it binary locally. */
async function doubtfulBinaries(
  request: Request,
  remote: ZoektFiles,
  filters: FileScope,
): Promise<string | undefined> {
  const place = request.access.locate(filters.path);
  const filter = query.and(query.unindexed("binary"), query.filesWithout(BINARY_EXTENSIONS));
  const listing = await remote.list(request, place, filters, filter, { maxFiles: MAX_FILES });
  const files = listing.files.filter((file) => file.omission === "binary" && !mayBeText(file));
  const admitted = remote.admit(request, place, filters, { ...listing, files });
  const [first] = admitted;
  const many = `${listing.isCut ? "at least " : ""}${counted(admitted.length, "file")}, such as ${first?.path},`;
  return first && `Zoekt takes ${admitted.length > 1 ? many : first.path} for binary, as it does UTF-16.`;
}
