// The syntax of a target. Whatever passes here is safe to give to a program as one argument.
import { DowseError } from "@dowse/base";
import { redactAddress } from "@dowse/git";
import { ECOSYSTEMS, SCHEMES, type Scheme } from "./ecosystems/list.ts";
import { parseSite, type SiteSpec } from "./site-spec.ts";

export interface PackageSpec {
  kind: "package";
  scheme: Scheme;
  name: string;
  version?: string | undefined;
  /** The name as it was written, if it may be that of a module in another package. */
  importName?: string | undefined;
}

/** A module of the standard library that goes with an ecosystem. */
export interface StandardSpec {
  kind: "standard";
  scheme: Scheme;
  module: string;
}

export interface RepositorySpec {
  kind: "repository";
  /** As written, without the ref. */
  address: string;
  url: string;
  /** Absent for a local path or a `file:` URL. */
  host?: string | undefined;
  ref?: string | undefined;
}

/** A new kind of target is one more member here, a branch in `parseTarget` and one in `prepareTarget`. */
export type TargetSpec =
  | { kind: "revision"; revision: string }
  | RepositorySpec
  | PackageSpec
  | StandardSpec
  | SiteSpec
  | { kind: "zoekt"; name: string };

const MAX_TARGETS = 20;
const FORMS =
  "Use git:REV, zoekt:NAME, github:OWNER/REPO[#REF], a git URL, npm:, pypi:, crates: or go:NAME[@VERSION], maven:GROUP:ARTIFACT[@VERSION], node:, python:, rust:, go: or java:MODULE, or site:HOST/PATH.";
const HOST = String.raw`[a-z\d][a-z\d.-]*|\[[\da-f:]+\]`;
// Narrower than what git takes, so that git and dowse cannot disagree on the host.
const URL_FORM = new RegExp(
  String.raw`^(?:https?://|git://|ssh://(?:\w[\w.-]*@)?)(${HOST})(?::\d+)?/[\w.~%+/-]+$`,
  "i",
);
const SCP_FORM = new RegExp(String.raw`^\w[\w.-]*@(${HOST}):[\w.~/][\w.~+/-]*$`, "i");
const LOCAL_FORM = /^(file:|\.{0,2}[\\/]|\.{1,2}$|[a-z]:[\\/])/i;
const REF = /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{N}_.+@/-]*$/u;

export function splitTargets(list: string): string[] {
  const written = [...new Set(list.split(",").map((one) => one.trim()))].filter(Boolean);
  if (written.length === 0) throw new DowseError("bad_input", "target names nothing", FORMS);
  if (written.length <= MAX_TARGETS) return written;
  const problem = `${written.length} targets are over the limit of ${MAX_TARGETS}`;
  throw new DowseError("over_limit", problem, "Split them among several calls.");
}

export function parseTarget(written: string): TargetSpec {
  if (written.length > 1_000 || /\p{Cc}/u.test(written))
    throw new DowseError("bad_input", "The target is too long, or holds a control character", FORMS);
  const [, scheme = "", rest = ""] = /^([a-z]+):(?!\/\/)(.+)$/.exec(written) ?? [];
  if (scheme === "git") return { kind: "revision", revision: rest };
  if (scheme === "site") return parseSite(rest);
  if (scheme === "zoekt") return { kind: "zoekt", name: rest };
  const owner = SCHEMES.find((one) => ECOSYSTEMS[one].standardLibrary.scheme === scheme);
  if (owner && ECOSYSTEMS[owner].standardLibrary.modules.test(rest))
    return { kind: "standard", scheme: owner, module: rest };
  if (Object.hasOwn(ECOSYSTEMS, scheme)) return parsePackage(scheme as Scheme, rest);
  if (owner) {
    const hint = `Write it like ${scheme}:${ECOSYSTEMS[owner].standardLibrary.example}. It is read at the installed version.`;
    throw new DowseError("bad_input", `"${rest}" is not a module of the standard library`, hint);
  }
  return parseRepository(written);
}

/** The same package or repository at another version or ref. */
export function atVersion(spec: PackageSpec | RepositorySpec, version: string): TargetSpec {
  return parseTarget(
    spec.kind === "package" ? `${spec.scheme}:${spec.name}@${version}` : `${spec.address}#${version}`,
  );
}

/** Ids of the languages whose code can import the package. */
export function languagesOf({ scheme }: PackageSpec): readonly string[] {
  return ECOSYSTEMS[scheme].languages;
}

function parsePackage(scheme: Scheme, written: string): PackageSpec {
  const [, name = "", version] = /^(.[^@]*)(?:@(.*))?$/.exec(written) ?? [];
  const { names, versions, example, normalName, importNames } = ECOSYSTEMS[scheme];
  const hint = `Write it like ${scheme}:${example}. The version is optional.`;
  if (!names.test(name)) throw new DowseError("bad_input", `"${name}" is not a valid ${scheme} name`, hint);
  if (version !== undefined && version !== "latest" && !versions.test(version))
    throw new DowseError("bad_input", `"${version}" is not a valid ${scheme} version`, hint);
  const importName = version === undefined && importNames?.test(name) ? name : undefined;
  return { kind: "package", scheme, name: normalName?.(name) ?? name, version, importName };
}

export function parseRepository(written: string): RepositorySpec {
  const [, address = "", ref] = /^(?:git\+)?([^#]*)(?:#(.*))?$/.exec(written) ?? [];
  if (ref !== undefined && !REF.test(ref))
    throw new DowseError("bad_input", `"${ref}" is not a valid ref`, "Give a branch, a tag or a commit.");
  const found = { kind: "repository", address, url: address, ref } as const;
  const onGitHub = /^github:(\w[\w-]*\/(?!\.\.?$)[\w.-]+?)(?:\.git)?$/.exec(address)?.[1];
  if (onGitHub) return { ...found, url: `https://github.com/${onGitHub}.git`, host: "github.com" };
  if (LOCAL_FORM.test(address)) return found;
  const host = (URL_FORM.exec(address) ?? SCP_FORM.exec(address))?.[1];
  if (host) return { ...found, host: host.toLowerCase() };
  if (/^https?:\/\/[^/]*@/i.test(address)) {
    const hint = "Leave them out, and let git's credential helper supply them.";
    throw new DowseError("bad_input", `${redactAddress(address)} holds credentials`, hint);
  }
  const shown = address.includes("://") ? redactAddress(address) : address;
  throw new DowseError("bad_input", `"${shown}" is not a target`, FORMS);
}
