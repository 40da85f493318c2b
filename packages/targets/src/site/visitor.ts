import { setTimeout as sleep } from "node:timers/promises";
import { DowseError } from "@dowse/base";
import pLimit, { type LimitFunction } from "p-limit";
import robotsModule from "robots-parser";
import { siteName } from "../site-spec.ts";
import {
  type FetchFailure,
  type FetchOptions,
  type Limits,
  type Reply,
  request,
  type SiteConnection,
  USER_AGENT,
} from "./request.ts";

/** When requests to one site may start. */
class Throttle {
  private notBefore = 0;
  private gapMs = 0;

  constructor(
    private readonly limit: LimitFunction,
    private readonly signal: AbortSignal,
  ) {}

  /** From now on, one request at a time, and this far apart. */
  keepApart(gapMs: number): void {
    this.limit.concurrency = 1;
    this.gapMs = gapMs;
    this.notBefore = performance.now() + gapMs;
  }

  /** Holds back every request, not only the one that was turned away, and halves how many run at once. */
  backOff(waitMs: number): void {
    this.limit.concurrency = Math.ceil(this.limit.concurrency / 2);
    this.notBefore = Math.max(this.notBefore, performance.now() + waitMs);
  }

  run<Result>(request: () => Promise<Result>): Promise<Result> {
    return this.limit(async () => {
      while (performance.now() < this.notBefore && !this.signal.aborted)
        await sleep(this.notBefore - performance.now(), undefined, { signal: this.signal }).catch(() => {});
      this.signal.throwIfAborted();
      this.notBefore = performance.now() + this.gapMs;
      return request();
    });
  }
}

// Its declarations describe a default export, where it has `module.exports`.
const robotsParser = robotsModule as unknown as typeof robotsModule.default;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const BUSY = new Set([429, 503]);
const RETRIES_WHEN_BUSY = 4;
/** This many requests in a row with no proper answer mean that the site is down. */
const MAX_FAILURES = 12;
export const NETWORK_HINT =
  "Check the address and the network, and try again. --offline uses what is cached.";

export type VisitResult = (Reply & { url: URL }) | FetchFailure;

interface VisitOptions {
  /** For each address on the way. */
  request?(url: URL): FetchOptions;
  /** A redirect to an address that fails this is given back, not followed. */
  follows?(url: URL): boolean;
}

/** Every request to a site goes through here, which keeps to its host, its robots.txt and its pace. */
export class Visitor {
  private robots: ReturnType<typeof robotsParser> | undefined;
  private failures = 0;
  private readonly limits: Limits;
  private readonly throttle: Throttle;

  private constructor(
    private readonly home: URL,
    private readonly connection: SiteConnection,
  ) {
    this.limits = connection.limits;
    this.throttle = new Throttle(pLimit(this.limits.concurrency), connection.signal);
  }

  static async open(home: URL, connection: SiteConnection): Promise<Visitor> {
    const visitor = new Visitor(home, connection);
    await visitor.readRobots();
    return visitor;
  }

  get sitemaps(): string[] {
    return this.robots?.getSitemaps() ?? [];
  }

  async visit(first: URL, options: VisitOptions = {}): Promise<VisitResult> {
    let url = first;
    const passed = new Set<string>();
    while (!passed.has(url.href) && passed.size <= this.limits.redirects) {
      passed.add(url.href);
      if (!this.isOnHost(url)) return { problem: `redirects to ${url.protocol}//${url.host}`, movedTo: url };
      if (url !== first && options.follows?.(url) === false)
        return { status: 302, headers: new Headers(), url };
      if (this.robots?.isDisallowed(this.home.origin + url.pathname + url.search, USER_AGENT))
        return { problem: "is forbidden by robots.txt", isForbidden: true };
      const reply = await this.ask(url, options.request?.(url) ?? {});
      if ("problem" in reply) return reply;
      if (!REDIRECTS.has(reply.status)) return { ...reply, url };
      const location = reply.headers.get("location");
      const next = location && URL.parse(location, url.href);
      if (!next) return { problem: "redirects to no valid address" };
      url = Object.assign(next, { hash: "", username: "", password: "" });
    }
    return { problem: "redirects in a loop" };
  }

  /** The same name and port. The scheme may change only from http to https. */
  private isOnHost({ host, protocol }: URL): boolean {
    return host === this.home.host && (protocol === this.home.protocol || protocol === "https:");
  }

  /** As RFC 9309 has it: a missing file allows everything, and one that cannot be reached allows nothing. */
  private async readRobots(): Promise<void> {
    const url = new URL("/robots.txt", this.home);
    const visit = await this.visit(url);
    if ("problem" in visit && visit.isTransient)
      throw new DowseError("remote", `${url} ${visit.problem}, so no page may be read`, NETWORK_HINT);
    if ("problem" in visit || !visit.body) return;
    this.robots = robotsParser(url.href, visit.body.toString());
    const delayMs = (this.robots.getCrawlDelay(USER_AGENT) ?? 0) * 1_000;
    if (delayMs > this.limits.waitMs) throw this.tooSlow(`asks for ${delayMs / 1_000} s between requests`);
    if (delayMs > 0) this.throttle.keepApart(delayMs);
  }

  private async ask(url: URL, options: FetchOptions): Promise<Reply | FetchFailure> {
    const reply = await this.askUntilServed(url, options);
    const outcome =
      "status" in reply && reply.status >= 500
        ? { problem: `answers with HTTP ${reply.status}`, isTransient: true }
        : reply;
    if (!("problem" in outcome && outcome.isTransient)) this.failures = 0;
    else if (++this.failures >= MAX_FAILURES) {
      const problem = `${this.home.host} failed ${MAX_FAILURES} requests in a row; ${url} ${outcome.problem}`;
      throw new DowseError("remote", problem, NETWORK_HINT);
    }
    return outcome;
  }

  private async askUntilServed(url: URL, options: FetchOptions): Promise<Reply | FetchFailure> {
    for (let retries = 0; ; retries++) {
      const reply = await this.throttle.run(async () => {
        const reply = await request(url, options, this.connection);
        // Within its turn, so that the next request already waits.
        if ("status" in reply && BUSY.has(reply.status) && retries < RETRIES_WHEN_BUSY)
          this.throttle.backOff(this.waitAfter(reply, retries));
        return reply;
      });
      if ("status" in reply && BUSY.has(reply.status)) {
        if (retries < RETRIES_WHEN_BUSY) continue;
        if (reply.status === 429) throw this.tooSlow(`still answers HTTP 429 after ${retries} waits`);
      }
      // Once more, since a server may close a kept connection just as it is used.
      const mayPassNextTime = "problem" in reply ? reply.isTransient : reply.status >= 500;
      if (!mayPassNextTime || retries > 0) return reply;
    }
  }

  private waitAfter({ headers }: Reply, retries: number): number {
    const after = headers.get("retry-after") ?? "";
    const askedMs = /^\d+$/.test(after) ? Number(after) * 1_000 : Date.parse(after) - Date.now();
    if (askedMs > this.limits.waitMs)
      throw this.tooSlow(`asks to be left for ${Math.ceil(askedMs / 1_000)} s`);
    return Math.max(askedMs || 0, this.limits.backOffMs * 2 ** retries);
  }

  private tooSlow(why: string): DowseError {
    const hint = "Try later, or search the repository that the documentation is built from.";
    return new DowseError("remote", `${siteName(this.home)} ${why}`, hint);
  }
}
