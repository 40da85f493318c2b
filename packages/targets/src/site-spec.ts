import { DowseError, isLoopback } from "@dowse/base";

export interface SiteSpec {
  kind: "site";
  /** The page to start from, with no query or fragment. */
  url: string;
  /** The hash of one reading of the site. */
  snapshot?: string | undefined;
}

export const SNAPSHOT_DIGITS = 12;
const SNAPSHOT = new RegExp(`^#([\\da-f]{${SNAPSHOT_DIGITS}})$`);
const HINT = "Write it like site:docs.python.org/3/library, or give a whole http or https URL.";

export function parseSite(written: string): SiteSpec {
  const address = /^[a-z][\w+.-]*:\/\//i.test(written) ? written : `${schemeFor(written)}//${written}`;
  // URL would make a host of the first name in a path, and take an empty port for the default one.
  const url = /^[^/]*\/\/([./\\]|[^/]*:(\/|$))/.test(address) ? null : URL.parse(address);
  if (url?.username || url?.password)
    throw new DowseError("bad_input", "A site's address may not hold credentials", "Leave them out.");
  if (!url || !/^https?:$/.test(url.protocol))
    throw new DowseError("bad_input", `"${written.replace(/[^/]*@/, "")}" is not a site's address`, HINT);
  if (url.search) {
    const hint = `Pages are told apart by their paths alone. Use ${siteName(url)}.`;
    throw new DowseError("bad_input", "A site's address may not have a query", hint);
  }
  return { kind: "site", url: url.origin + url.pathname, snapshot: SNAPSHOT.exec(url.hash)?.[1] };
}

/** The shortest target that starts from this address. */
export function siteName({ protocol, host, pathname }: URL): string {
  // A comma would end the target in a list.
  const rest = host + pathname.replace(/^\/$/, "").replaceAll(",", "%2C");
  return `site:${protocol === schemeFor(host) ? "" : `${protocol}//`}${rest}`;
}

function schemeFor(address: string): string {
  const [host = ""] = /^(\[[^\]]*\]|[^:/#?]*)(?=[:/#?]|$)/.exec(address) ?? [];
  return isLoopback(host) ? "http:" : "https:";
}
