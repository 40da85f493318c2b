// One entry under `zoekt` in the user's config. It is checked only when used, so a bad one breaks nothing else.
import { DowseError, type Host, isLoopback, uniqueBy } from "@dowse/base";
import * as z from "zod";

export interface Endpoint {
  /** As a target: `zoekt:NAME`. */
  name: string;
  servers: ServerSettings[];
  /** An RE2 pattern that the names of its repositories must match. */
  repositories?: string | undefined;
  /** For one request. */
  timeoutMs: number;
  /** How many names one server may return for a query. */
  maxCandidates: number;
  /** How many files one call may download. */
  maxDownloads: number;
}

export interface ServerSettings {
  /** With no final slash. */
  url: string;
  token?: string | undefined;
  /** For its proxy variables. */
  env: Host["env"];
}

const credentials = { token: z.string().optional(), tokenVariable: z.string().optional() };
const schema = z.object({
  servers: z.array(z.union([z.string(), z.object({ url: z.string(), ...credentials })])).min(1),
  ...credentials,
  repositories: z.string().min(1).optional(),
  timeoutMs: z.int().min(1).max(3_600_000).default(10_000),
  maxCandidates: z.int().min(1).max(500_000).default(50_000),
  maxDownloads: z.int().min(1).default(20_000),
});

const EXAMPLE = '{"zoekt": {"NAME": {"servers": ["https://zoekt.example.com"]}}}';

/** `entries` is the config's `zoekt` value, which may be anything. */
export function endpointOf(name: string, entries: unknown, configPath: string, env: Host["env"]): Endpoint {
  const all: Record<string, unknown> = typeof entries === "object" ? { ...entries } : {};
  if (!Object.hasOwn(all, name)) {
    const known = Object.keys(all).map((other) => `zoekt:${other}`);
    const hint = known.length > 0 ? `It has ${known.join(", ")}.` : `Add it like this: ${EXAMPLE}`;
    throw new DowseError("setup", `zoekt:${name} is not in ${configPath}`, hint);
  }
  const unusable = (problem: string, hint: string): DowseError =>
    new DowseError("setup", `zoekt.${name} in ${configPath} ${problem}`, hint);

  const parsed = schema.safeParse(all[name]);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
    throw unusable(
      `has a bad value at ${path.join(".") || "its top"}: ${message}`,
      `Write it like ${EXAMPLE}`,
    );
  }
  // A misspelt `repositories` would widen every search without a word.
  const unknown = Object.keys(all[name] as object).find((key) => !Object.hasOwn(schema.shape, key));
  if (unknown)
    throw unusable(`has the unknown key ${unknown}`, `Its keys are ${Object.keys(schema.shape).join(", ")}.`);

  const { servers, token: _token, tokenVariable: _variable, ...settings } = parsed.data;
  const listed = servers.map((written, index): ServerSettings => {
    const server = typeof written === "string" ? { url: written } : written;
    const url = URL.canParse(server.url) ? new URL(server.url) : undefined;
    // The value is not repeated, since it may hold a password.
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
      const hint = "Give an http or https URL with no credentials or query, such as http://127.0.0.1:6070.";
      throw unusable(`has a bad URL at servers.${index}`, hint);
    }
    const { token: stored, tokenVariable } = (server.token ?? server.tokenVariable) ? server : parsed.data;
    const token = ((tokenVariable && env[tokenVariable]) || stored)?.trim();
    if (tokenVariable && !token)
      throw unusable(`takes its token from ${tokenVariable}, which is not set`, "Set it where dowse starts.");
    if (token && !/^[!-~]+$/.test(token))
      throw unusable("has a token that cannot go in a header", "A token is printable ASCII with no space.");
    if (token && url.protocol === "http:" && !isLoopback(url.hostname))
      throw unusable(
        `would send its token to ${url.host} unencrypted`,
        "Use https, or a tunnel to loopback.",
      );
    return { url: url.href.replace(/\/+$/, ""), token, env };
  });
  return { name: `zoekt:${name}`, servers: uniqueBy(listed, ({ url }) => url), ...settings };
}
