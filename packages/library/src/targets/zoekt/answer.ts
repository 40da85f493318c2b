// Zoekt picks candidate files, and the operation runs as usual on a local copy of them.

import { DowseError } from "@dowse/base";
import {
  type Answer,
  type Arguments,
  answer,
  configPath,
  isGap,
  type Operation,
  PageStore,
  type Request,
  readConfig,
} from "@dowse/core";
import { trimCache } from "@dowse/index";
import type { Target } from "@dowse/targets";
import { type Endpoint, endpointOf, Mirror } from "@dowse/zoekt";
import { noteBlindSpots } from "./blind-spots.ts";
import { ZoektFiles } from "./files.ts";
import { pinPaths } from "./places.ts";
import { poolFor } from "./pool.ts";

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
