// The JSON API of `zoekt-webserver -rpc`. The names are those of Zoekt's api.go; Go writes an empty list as null.
import { DowseError, errnoOf, type Host, proxiedFetch, readAtMost } from "@dowse/base";
import * as z from "zod";
import type { ServerSettings } from "./endpoint.ts";

const fileMatch = z.object({
  Repository: z.string(),
  FileName: z.string(),
  /** The commit, of the submodule if the file is in one. Absent outside git. */
  Version: z.string().optional(),
  SubRepositoryPath: z.string().optional(),
  /** Both in base64. An empty file has no `Content`. */
  Checksum: z.string(),
  Content: z.string().optional(),
});

const searchReply = z.object({
  Result: z.object({
    Files: z.array(fileMatch).nullable(),
    FileCount: z.number(),
    MatchCount: z.number(),
    FilesSkipped: z.number(),
    ShardsSkipped: z.number(),
    /** Also raised while the index is still loading. */
    Crashes: z.number(),
  }),
});

const listReply = z.object({
  List: z.object({
    Repos: z
      .array(
        z.object({
          Repository: z.object({
            Name: z.string(),
            Branches: z.array(z.object({ Version: z.string() })).nullable(),
          }),
          IndexMetadata: z.object({ IndexTime: z.string() }),
        }),
      )
      .nullable(),
    Crashes: z.number(),
  }),
});

export type FileMatch = z.output<typeof fileMatch>;

export interface SearchOptions {
  maxFiles: number;
  withContent?: boolean;
  /** Less time than the endpoint allows. */
  withinMs?: number | undefined;
}

/** Why a server's answer may lack files. */
export type Gap = "limit" | "time" | "shards";

/** Its message continues a sentence that starts with the server's URL. */
export class ServerFailure extends Error {}

interface HttpReply {
  status: number;
  body: AsyncIterable<Uint8Array> | null;
}

const MAX_REPLY_BYTES = 400 * 2 ** 20;
/** Zoekt is told to stop before the client gives up, so that what it has found still arrives. */
const SERVER_SHARE = 0.8;
/** What a kept-alive connection gives when the other side has just closed it. */
const STALE_CONNECTION = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];

export class Server {
  readonly url: string;
  readonly #token: string | undefined;
  readonly #env: Host["env"];

  constructor(
    { url, token, env }: ServerSettings,
    private readonly timeoutMs: number,
  ) {
    this.url = url;
    this.#token = token;
    this.#env = env;
  }

  /** The query must give one match a file, as `type:file` does, since Zoekt's limits count matches. */
  async search(
    query: string,
    { maxFiles, withContent = false, withinMs = Number.POSITIVE_INFINITY }: SearchOptions,
    signal: AbortSignal,
  ): Promise<{ files: FileMatch[]; gaps: Gap[] }> {
    const options = {
      Whole: withContent,
      MaxWallTime: Math.ceil(Math.min(withinMs, this.timeoutMs * SERVER_SHARE) * 1e6),
      // Left unset, these get heuristic values. One over the limit shows whether there was more.
      ShardMaxMatchCount: maxFiles + 1,
      TotalMaxMatchCount: maxFiles,
      MaxDocDisplayCount: maxFiles,
    };
    const { Result } = await this.post("search", { Q: query, Opts: options }, searchReply, signal);
    const files = Result.Files ?? [];
    const gaps: Gap[] = [];
    // Shards that are passed over for the total limit are counted nowhere.
    if (Result.MatchCount > maxFiles || Result.FileCount > files.length) gaps.push("limit");
    else if (Result.FilesSkipped > 0 || Result.ShardsSkipped > 0) gaps.push("time");
    if (Result.Crashes > 0) gaps.push("shards");
    return { files, gaps };
  }

  async list(query: string, signal: AbortSignal): Promise<z.output<typeof listReply>["List"]> {
    return (await this.post("list", { Q: query }, listReply, signal)).List;
  }

  private async post<Reply>(
    route: string,
    request: object,
    shape: z.ZodType<Reply>,
    signal: AbortSignal,
  ): Promise<Reply> {
    const timeout = AbortSignal.timeout(this.timeoutMs);
    const either = AbortSignal.any([signal, timeout]);
    try {
      const response = await this.send(route, request, either).catch((error: unknown) => {
        if (STALE_CONNECTION.includes(causeOf(error))) return this.send(route, request, either);
        throw error;
      });
      const body = await jsonOf(response.body);
      const reply = response.status === 200 ? shape.safeParse(body).data : undefined;
      if (reply) return reply;
      throw new ServerFailure(this.complaint(response.status, body));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ServerFailure || error instanceof DowseError) throw error;
      if (timeout.aborted) throw new ServerFailure(`did not answer within ${this.timeoutMs / 1000} s`);
      throw new ServerFailure(`could not be reached (${causeOf(error)})`);
    }
  }

  private async send(route: string, request: object, signal: AbortSignal): Promise<HttpReply> {
    const url = new URL(`${this.url}/api/${route}`);
    const body = JSON.stringify(request);
    const headers = {
      "content-type": "application/json",
      "user-agent": "dowse",
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
    };
    const options = { method: "POST", headers, signal };
    const throughProxy = await proxiedFetch(url, this.#env);
    if (throughProxy) return throughProxy(url, { ...options, body, redirect: "manual" });
    // Not `fetch`, which takes longer to load than most queries take to run.
    const http = url.protocol === "https:" ? await import("node:https") : await import("node:http");
    return new Promise((resolve, reject) => {
      http
        .request(url, options, (reply) => resolve({ status: reply.statusCode ?? 0, body: reply }))
        .on("error", reject)
        .end(body);
    });
  }

  private complaint(status: number, body: unknown): string {
    if (status === 401 || status === 403)
      return `${this.#token ? "refused the token" : "asks for a token"} (HTTP ${status})`;
    // A redirect could take the query to a host that the user never chose.
    if (status >= 300 && status < 400)
      return `redirects elsewhere (HTTP ${status}), which dowse does not follow`;
    const said = (body as { Error?: unknown } | null | undefined)?.Error;
    if (typeof said === "string")
      return `answered: ${(this.#token ? said.replaceAll(this.#token, "…") : said).slice(0, 300)}`;
    // Without -rpc, Zoekt answers every path with its search page.
    return status === 200 || status === 404
      ? "does not serve Zoekt's JSON API (is it running with -rpc?)"
      : `answered HTTP ${status}`;
  }
}

function causeOf(error: unknown): string {
  return errnoOf((error as Error).cause ?? error) || "network error";
}

async function jsonOf(body: HttpReply["body"]): Promise<unknown> {
  const bytes = await readAtMost(body, MAX_REPLY_BYTES);
  if (!bytes) throw new ServerFailure("sent a reply of over 400 MB");
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
