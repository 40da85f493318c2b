import { isDeepStrictEqual } from "node:util";
import { DowseError } from "@dowse/base";
import { PAGE_LIFETIME_MINUTES, PageStore } from "../paging/page-store.ts";
import type { Access } from "../request/access.ts";
import type { Request, Snapshot } from "../request/request.ts";
import type { Store } from "../request/store.ts";
import type { Arguments } from "./arguments.ts";

const MAY_CHANGE = ["searchId", "offset", "limit", "maxResults", "outputFormat"];

/** A stored query goes on in the target that it was made in. That is prepared again, so a page grants no access. */
export function restoreTarget(store: Store, given: Arguments): void {
  const stored = store.open(PageStore).load(given.searchId as string)?.input.target;
  if (typeof stored === "string") given.target = stored;
}

/** Finds the snapshot that `searchId` names, and the arguments of the query that made it. */
export function resume(request: Request, given: Arguments): { snapshot: Snapshot; whole: Arguments } {
  const id = given.searchId as string;
  const snapshot = request.store.open(PageStore).load(id);
  if (
    !snapshot ||
    !isDeepStrictEqual(snapshot.roots, request.access.view) ||
    !isVisible(snapshot, request.access)
  ) {
    const message = `searchId ${id.slice(0, 40)} has expired, or was not made with these roots and settings`;
    throw new DowseError(
      "expired",
      message,
      `Run the query again without searchId. Pages are kept for ${PAGE_LIFETIME_MINUTES} minutes.`,
    );
  }
  if (snapshot.operation !== request.operation) {
    throw new DowseError(
      "bad_input",
      `searchId ${id} belongs to ${snapshot.operation}`,
      `Pass it to ${snapshot.operation}.`,
    );
  }
  const ignored = Object.keys(given).filter(
    (name) =>
      !MAY_CHANGE.includes(name) &&
      given[name] !== false &&
      !isDeepStrictEqual(given[name], snapshot.input[name]),
  );
  if (ignored.length > 0)
    request.report.add(
      "ignored_argument",
      `searchId continues the stored query, so this call's ${ignored.join(", ")} had no effect.`,
    );

  const { offset: _, outputFormat, ...stored } = snapshot.input;
  const whole = {
    ...stored,
    // JSON is how one caller reads, not part of the query.
    ...(outputFormat === "json" ? {} : { outputFormat }),
    ...Object.fromEntries(Object.entries(given).filter(([name]) => MAY_CHANGE.includes(name))),
  };
  return { snapshot, whole };
}

/** A snapshot from the unconfined CLI reaches the server only if the server could have found all of it itself. */
function isVisible({ seesSecrets, items }: Snapshot, access: Access): boolean {
  if (!seesSecrets || (access.allowSecrets && !access.confined)) return true;
  try {
    for (const path of new Set(items.map((item) => item.path))) access.admit(path);
    return true;
  } catch {
    return false;
  }
}
