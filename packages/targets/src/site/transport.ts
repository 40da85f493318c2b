import { DowseError, type Host, isLoopback } from "@dowse/base";

export interface Transport {
  fetch: typeof fetch;
  close(): Promise<void>;
}

/** Node's own `fetch` ignores the proxy variables, so another is loaded where one is set. */
export async function openTransport(site: URL, env: Host["env"]): Promise<Transport> {
  const variable = (name: string): string => env[name] || env[name.toUpperCase()] || "";
  const [httpProxy = "", httpsProxy = ""] = ["http_proxy", "https_proxy"]
    .map(variable)
    .map((proxy) => (proxy && !proxy.includes("://") ? `http://${proxy}` : proxy));
  if (isLoopback(site.hostname) || !(httpProxy || httpsProxy)) return { fetch, close: async () => {} };
  const undici = await import("undici");
  try {
    const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: variable("no_proxy") });
    const throughProxy = (url: URL, init: object) => undici.fetch(url, { ...init, dispatcher });
    return { fetch: throughProxy as unknown as typeof fetch, close: () => dispatcher.destroy() };
  } catch (cause) {
    // The value is not shown, since it may hold a password.
    const hint = "Write it like http://proxy.example:3128.";
    throw new DowseError("setup", "HTTPS_PROXY or HTTP_PROXY is not a proxy's address", hint, { cause });
  }
}
