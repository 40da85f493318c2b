// One HTTP exchange, bounded in time and size. It follows no redirect, and sends no cookie or credential.

import { errnoOf, messageOf, readAtMost } from "@dowse/base";
import { decode, loadDecoder } from "@dowse/sources";
import sniffEncoding from "html-encoding-sniffer";

export interface Limits {
  pages: number;
  /** Of one response, once decompressed. */
  pageBytes: number;
  concurrency: number;
  redirects: number;
  /** From sending a request to the last byte of its response. */
  requestMs: number;
  convertMs: number;
  /** The first wait after a 429 or 503 that names none. Each further one doubles. */
  backOffMs: number;
  /** A site that asks for a longer wait than this is given up on. */
  waitMs: number;
}

export const LIMITS: Limits = {
  pages: 2_000,
  pageBytes: 10 * 2 ** 20,
  concurrency: 4,
  redirects: 10,
  requestMs: 20_000,
  convertMs: 30_000,
  backOffMs: 1_000,
  waitMs: 60_000,
};

export const USER_AGENT = "dowse";

export interface Reply {
  status: number;
  headers: Headers;
  /** Only for a success whose content type was wanted. */
  body?: Buffer | undefined;
}

export interface FetchFailure {
  /** Completes "the page …". */
  problem: string;
  /** Asking again may help. */
  isTransient?: boolean;
  /** robots.txt does not allow it. */
  isForbidden?: boolean;
  /** Where it redirects to, off the host. */
  movedTo?: URL;
}

export interface FetchOptions {
  headers?: Record<string, string> | undefined;
  /** The content types whose bodies are read. By default, all. */
  types?: RegExp | undefined;
}

/** What all requests to one site share. */
export interface SiteConnection {
  fetch: typeof fetch;
  limits: Limits;
  signal: AbortSignal;
}

export async function request(
  url: URL,
  { headers, types }: FetchOptions,
  { fetch, limits: { requestMs, pageBytes }, signal: cancel }: SiteConnection,
): Promise<Reply | FetchFailure> {
  const timeout = AbortSignal.timeout(requestMs);
  try {
    const response = await fetch(url, {
      headers: { "user-agent": USER_AGENT, ...headers },
      redirect: "manual",
      signal: AbortSignal.any([cancel, timeout]),
    });
    const reply = { status: response.status, headers: response.headers };
    if (!response.ok || types?.test(response.headers.get("content-type") ?? "") === false) {
      await response.body?.cancel();
      return reply;
    }
    const body = await readAtMost(response.body, pageBytes);
    return body ? { ...reply, body } : { problem: `is over ${pageBytes / 2 ** 20} MB` };
  } catch (error) {
    cancel.throwIfAborted();
    if (timeout.aborted) return { problem: `took over ${requestMs / 1_000} s`, isTransient: true };
    // fetch itself says only "fetch failed".
    const cause = (error as Error).cause ?? error;
    const reason = messageOf(cause).trim().slice(0, 160) || errnoOf(cause);
    return { problem: `could not be fetched (${reason})`, isTransient: true };
  }
}

/** By its byte-order mark, its content type or its own declaration, as a browser does; otherwise as UTF-8. */
export async function textOf(body: Buffer, contentType: string): Promise<string> {
  const options = {
    // Only HTML declares its encoding in a meta element.
    xml: !/html/i.test(contentType),
    transportLayerEncodingLabel: /charset=["']?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: "UTF-8",
  };
  const encoding = sniffEncoding(body, options).toLowerCase();
  await loadDecoder(encoding);
  return decode(body, encoding);
}
