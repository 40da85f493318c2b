import { messageOf } from "@dowse/base";
import {
  type Declined,
  type Engine,
  type FileText,
  isDeclined,
  type Scan,
  type TypesRequest,
} from "@dowse/engine";
import type { Source } from "@dowse/sources";
import { aside, type Request } from "../request/request.ts";

/** Of a call's time, so that the rest of its answer is never at risk. */
const WAITING_SHARE = 0.25;
const WAITING_MS_WITHOUT_DEADLINE = 60_000;

/**
 * The language servers, as one call may use them for one version of a source. They only add to an answer, so one that is
 * missing, slow or broken never fails the call.
 */
export class TypeCheckers {
  private readonly asOf = performance.now();
  private leftMs: number;

  /** `without` tells the user what follows from a server's silence. */
  constructor(
    private readonly request: Request,
    private readonly source: Source,
    private readonly without: string,
  ) {
    const { timeoutMs } = request.options;
    this.leftMs = timeoutMs ? timeoutMs * WAITING_SHARE : WAITING_MS_WITHOUT_DEADLINE;
  }

  /** Whether a server is enabled for this file, though it may not be installed. A server reads all of its root. */
  mayRead(path: string): boolean {
    const { access, store } = this.request;
    const { root } = this.source;
    const isWholeProject = !access.target && store.roots.includes(root) && access.folders.includes(root);
    return isWholeProject && store.engines.inOrder("types").some((entry) => entry.reads?.(path));
  }

  /** Gives each file to the server for its language. A file has no entry if none answered for it. */
  async ask<One extends FileText, Answer>(
    files: readonly One[],
    unsaved: () => Promise<readonly FileText[]> | readonly FileText[],
    attempt: (engine: Engine, job: TypesRequest<One>) => Promise<Scan<Answer> | Declined> | undefined,
  ): Promise<Map<string, { answer: Answer; engine: string }>> {
    const { request, source, asOf } = this;
    const { store, report } = request;
    const answers = new Map<string, { answer: Answer; engine: string }>();
    for (const entry of store.engines.inOrder("types")) {
      const { name } = entry;
      const own = files.filter(({ path }) => entry.reads?.(path) && this.mayRead(path));
      if (own.length === 0) continue;
      const warn = (fault: string): void =>
        report.add("fallback", `${name} ${fault}, so ${this.without}.`, { topic: name });
      const began = performance.now();
      try {
        const engine = await store.engines.ifAvailable(entry, request.signal);
        if ("reason" in engine) {
          report.explain(`passed over ${name}, because ${engine.reason}`);
          continue;
        }
        const job = { root: source.root, files: own, unsaved: await unsaved(), asOf };
        const { signal } = aside(request, Math.max(0, this.leftMs));
        const scan = (await attempt(engine, { ...job, signal })) ?? { declined: "it cannot do this" };
        if (isDeclined(scan)) {
          report.explain(`passed over ${name}, because ${scan.declined}`);
          continue;
        }
        for (const [path, answer] of scan.results) answers.set(path, { answer, engine: name });
        report.explain(`${name} answered for ${scan.results.size} of ${own.length} files`);
        if (signal.aborted && scan.results.size < own.length) warn("did not finish in time");
      } catch (error) {
        if (!request.signal.aborted) warn(`failed (${messageOf(error)})`);
      } finally {
        this.leftMs -= performance.now() - began;
      }
    }
    return answers;
  }
}
