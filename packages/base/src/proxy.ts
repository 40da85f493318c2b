import { DowseError } from "./error.ts";
import type { Host } from "./program.ts";

/** By proxy settings, so that requests share connections. An idle connection keeps no process alive. */
const clients = new Map<string, typeof fetch>();

/**
 * A `fetch` that obeys `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, which Node's own ignores. `undefined` if there is
 * no proxy to use for this URL.
 */
export async function proxiedFetch(url: URL, env: Host["env"]): Promise<typeof fetch | undefined> {
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const [httpProxy = "", httpsProxy = ""] = ["http_proxy", "https_proxy"]
    .map(variable)
    .map((proxy) => (proxy && !proxy.includes("://") ? `http://${proxy}` : proxy));
  if (isLoopback(url.hostname) || !(httpProxy || httpsProxy)) return undefined;
  const undici = await import("undici");
  const settings = { httpProxy, httpsProxy, noProxy: variable("no_proxy") };
  const key = JSON.stringify(settings);
  if (clients.has(key)) return clients.get(key);
  try {
    const dispatcher = new undici.EnvHttpProxyAgent(settings);
    const throughProxy = (to: URL, init: object) => undici.fetch(to, { ...init, dispatcher });
    clients.set(key, throughProxy as unknown as typeof fetch);
    return clients.get(key);
  } catch (cause) {
    // The value is not shown, since it may hold a password.
    const hint = "Write it like http://proxy.example:3128.";
    throw new DowseError("setup", "HTTPS_PROXY or HTTP_PROXY is not a proxy's address", hint, { cause });
  }
}

/** Whether a URL's `hostname` names this machine, so that what is sent to it in the clear stays here. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
}
