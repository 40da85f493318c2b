import { DowseError } from "@dowse/library";

export interface HttpOptions {
  /** An IPv6 address keeps its brackets. */
  host: string;
  port: number;
  /** Other names by which clients reach the server. */
  names: string[];
}

export function parseAddress(written: string): Pick<HttpOptions, "host" | "port"> {
  const [, host = "127.0.0.1", port] = /^(?:([\w.-]+|\[[\da-f:]+\]):)?(\d{1,5})$/i.exec(written) ?? [];
  if (port !== undefined && Number(port) <= 65_535) return { host: host.toLowerCase(), port: Number(port) };
  const hint = "Write --http 7800, or --http 0.0.0.0:7800 to serve other machines.";
  throw new DowseError("bad_input", `"${written}" is not a port, nor HOST:PORT`, hint);
}
