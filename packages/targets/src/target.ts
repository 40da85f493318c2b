import type { Host } from "@dowse/base";
import type { Repository } from "@dowse/git";
import type { Roots } from "@dowse/sources";
import type { TargetCache } from "./cache.ts";

/** Another source, ready to be read. */
export interface Target {
  /** Pinned: passed as a target, it gives these files again. */
  name: string;
  folder: string;
  /** How the version was chosen, if the caller left that open: "installed", "latest" or a file's name. */
  origin?: string | undefined;
  /** What it ships is its code, in whichever folder. */
  isPackage: boolean;
  /** Folders at its top that belong to something else. */
  excluded?: readonly string[] | undefined;
  notes: readonly string[];
  /** What is missing from the folder. Any of these makes an answer incomplete. */
  gaps?: readonly string[] | undefined;
  /** What the project calls a package, if that is not its name. */
  alias?: string | undefined;
  /** A package's documentation site, as a target. */
  docs?: string | undefined;
  /** Turns a locator in the source's own terms, such as a page's URL, into one in the folder's. */
  translate?(locator: string): string;
}

export type TargetReport = (message: string, done: number, total?: number) => void;

/** Who asks for a target, and what they may reach. */
export interface TargetContext {
  host: Host;
  roots: Roots;
  cache: TargetCache;
  offline: boolean;
  /** Where a confined caller may fetch from, with the user's credentials. */
  allowedHosts: readonly string[];
  /** Take a package as it was published, even if that version is installed. */
  published?: boolean | undefined;
  /** Ends this caller's wait. A fetch goes on until the cache is closed. */
  signal: AbortSignal;
  report: TargetReport;
  git(): Promise<string>;
  /** The project's repository, after the caller's guards, and the project's folder within it. */
  repository(): Promise<{ repository: Repository; path: string }>;
}

/** Enough to open what is already on this machine. */
export type LocalContext = Omit<TargetContext, "allowedHosts" | "git" | "repository">;

export function mayUseHost({ roots, allowedHosts }: TargetContext, host: string): boolean {
  return !roots.confined || allowedHosts.some((one) => one.toLowerCase() === host.toLowerCase());
}
