// Who may talk to the HTTP server.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { DowseError } from "@dowse/library";
import type { HttpOptions } from "../options.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const EVERY_INTERFACE = ["0.0.0.0", "[::]"];
const LEAST_TOKEN_LENGTH = 16;

export interface HttpRefusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

/** The user's token, or a new one. It leaves the environment, which git hooks and package clients inherit. */
export function takeToken(env: NodeJS.ProcessEnv): { token: string; isNew: boolean } {
  const token = env.DOWSE_HTTP_TOKEN;
  delete env.DOWSE_HTTP_TOKEN;
  if (!token) return { token: randomBytes(32).toString("base64url"), isNew: true };
  if (token.length >= LEAST_TOKEN_LENGTH && /^[!-~]+$/.test(token)) return { token, isNew: false };
  const problem = `DOWSE_HTTP_TOKEN must be at least ${LEAST_TOKEN_LENGTH} ASCII characters, with no spaces`;
  throw new DowseError(
    "bad_input",
    problem,
    "Make one with `openssl rand -hex 32`, or unset it to be given one.",
  );
}

export class Guard {
  private readonly names: string[];
  private readonly isEverywhere: boolean;
  private readonly digest: Buffer;

  constructor({ host, names }: HttpOptions, token: string) {
    this.isEverywhere = EVERY_INTERFACE.includes(host);
    const own = this.isEverywhere ? hostname() : host;
    this.names = [...LOOPBACK, own, ...names].map((name) => name.toLowerCase());
    this.digest = digestOf(token);
  }

  /** A web page must not reach the server, whether from its own origin or by pointing its own name here. */
  checkPlace({ host = "", origin }: IncomingHttpHeaders): HttpRefusal | undefined {
    const name = nameIn(host);
    // Only a name can be pointed elsewhere, so any address that led here is the server's own.
    const isAddress = this.isEverywhere && isIP(name.replace(/^\[|\]$/g, "")) !== 0;
    if (!isAddress && !this.names.includes(name)) return forbidden("Host", host);
    if (origin === undefined || this.names.includes(nameIn(/^https?:\/\/(.*)/.exec(origin)?.[1] ?? "")))
      return undefined;
    return forbidden("Origin", origin);
  }

  checkToken({ authorization = "" }: IncomingHttpHeaders): HttpRefusal | undefined {
    const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (given && timingSafeEqual(digestOf(given), this.digest)) return undefined;
    return {
      status: 401,
      message: `${given ? "The token is wrong" : "There is no token"}. Send the server's as "Authorization: Bearer TOKEN".`,
      headers: { "www-authenticate": `Bearer realm="dowse"${given ? ', error="invalid_token"' : ""}` },
    };
  }
}

function nameIn(authority: string): string {
  return authority.replace(/:\d+$/, "").toLowerCase();
}

function forbidden(header: string, value: string): HttpRefusal {
  const message = `${header} "${value.slice(0, 200)}" is not this server's. If it should be, start it with --http-name NAME.`;
  return { status: 403, message };
}

/** Of equal length, so that comparing takes the same time for any guess. */
function digestOf(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}
