import { type DowseError, hasCode, toDowseError } from "@dowse/base";
import type { Progress, Request, Store } from "@dowse/core";
import { GitProgram, openAround } from "@dowse/core/git";
import { trimCache } from "@dowse/index";
import { prepareTarget, type Target, TargetCache, type TargetSpec } from "@dowse/targets";

/** The rest of a call's time is for answering from the targets that are ready. */
const WAITING_SHARE = 2 / 3;
const UNHEARD_LIFETIME_MS = 5 * 60_000;

export type Preparation =
  | { status: "ready"; target: Target }
  | { status: "pending"; progress: Progress }
  | { status: "failed"; error: DowseError };

/** Fetches belong to the store rather than to a call, so repeating a call that was pending continues it. */
class Fetches extends TargetCache {
  /** Failures that came when no call was waiting. Unless one is kept, a slow fetch that fails is pending for ever. */
  readonly unheard = new Map<string, { error: DowseError; at: number }>();

  constructor({ host }: Store) {
    super(host, () => trimCache(host.cacheDir));
  }
}

export async function prepare(request: Request, spec: TargetSpec, published = false): Promise<Preparation> {
  const { store, access, signal, options } = request;
  if (spec.kind === "zoekt") {
    return import("./zoekt/answer.ts")
      .then(({ openZoekt }): Preparation => ({ status: "ready", target: openZoekt(request, spec.name) }))
      .catch((error: unknown) => ({ status: "failed", error: toDowseError(error) }));
  }
  const { unheard } = store.open(Fetches);
  const key = JSON.stringify([spec, published]);
  for (const [old, { at }] of unheard) if (Date.now() - at > UNHEARD_LIFETIME_MS) unheard.delete(old);
  const missed = unheard.get(key);
  if (missed && unheard.delete(key)) return { status: "failed", error: missed.error };
  let progress: Progress = { message: "Looking it up", done: 0 };
  let isWaiting = true;
  const preparing = prepareTarget(spec, {
    host: store.host,
    roots: access,
    cache: store.open(Fetches),
    offline: access.offline,
    allowedHosts: access.allowedHosts,
    published,
    signal,
    report(message, done, total) {
      progress = { message, done, total };
      if (isWaiting) request.progress(message, done, total);
    },
    git: async () => store.open(GitProgram).path(),
    async repository() {
      const { checkout, path } = await openAround(request);
      return { repository: checkout.repository, path };
    },
  });

  let timer: NodeJS.Timeout | undefined;
  const outcome = await new Promise<Preparation>((resolve) => {
    const giveUp = (): void => resolve({ status: "pending", progress });
    if (options.timeoutMs !== undefined) timer = setTimeout(giveUp, options.timeoutMs * WAITING_SHARE);
    signal.addEventListener("abort", giveUp);
    preparing.then(
      (target) => resolve({ status: "ready", target }),
      (thrown: unknown) => {
        const error = toDowseError(thrown);
        // Calls hear of it in the order they came, so one that still waits undoes what earlier ones kept.
        if (isWaiting) unheard.delete(key);
        else if (error.code !== "cancelled" && error !== signal.reason)
          unheard.set(key, { error, at: Date.now() });
        resolve({ status: "failed", error });
      },
    );
  });
  clearTimeout(timer);
  isWaiting = false;
  if (hasCode(signal.reason, "cancelled")) throw signal.reason;
  return outcome;
}

export function pendingNote(name: string, { message, done, total }: Progress): string {
  const amount = total ? ` ${done} of ${total}` : done > 0 ? ` ${done}` : "";
  return `${name} is still being prepared (${message}${amount}). Repeat the call to continue.`;
}
