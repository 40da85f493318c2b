import { posix } from "node:path";
import { DowseError, listed, withSlashes } from "@dowse/base";
import type { MissingPath, SourceFile } from "@dowse/sources";
import { aside, type Request } from "../request/request.ts";
import { selectFiles } from "./select.ts";

const SUGGESTIONS = 5;
/** They are a courtesy, so they get little time. */
const TIME_MS = 2_000;

/** A file's name alone, or after the wrong folders, is a common slip. The error then names the files that were likely meant. */
export async function withLikelyPaths(request: Request, error: MissingPath): Promise<DowseError> {
  const written = withSlashes(error.written);
  const only = ({ path }: SourceFile): boolean => posix.basename(path) === posix.basename(written);
  const found = await selectFiles(aside(request, TIME_MS), {}, { only }).catch(() => undefined);
  const named = found?.files.map(({ path }) => found.source.shown(path)) ?? [];
  if (named.length === 0) return error;
  const ending = named.filter((path) => path.endsWith(`/${written}`));
  const hint = `Did you mean ${listed(ending.length > 0 ? ending : named, SUGGESTIONS)}?`;
  return new DowseError(error.code, error.message, hint);
}
