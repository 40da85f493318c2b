import type { Host } from "@dowse/base";
import type { Engine } from "./contract.ts";

export type Job = "listing" | "text" | "structure" | "symbols" | "types";

export type ManagerName =
  "brew" | "apt" | "dnf" | "pacman" | "apk" | "winget" | "scoop" | "choco" | "npm" | "uv" | "pipx" | "go";

/** What the engine manager tells of a program, and how it installs it. */
export interface EngineAbout {
  purpose: string;
  /** Other names that users know it by. */
  aliases?: readonly string[];
  /** Its name in each package manager. None for what is part of dowse. */
  packages?: Partial<Record<ManagerName, string>>;
  homepage?: string;
}

/** What is known of an engine before it is loaded. */
export interface EngineEntry {
  name: string;
  jobs: readonly Job[];
  /** Engines that offer the same job are tried from the lowest to the highest. */
  order: number;
  /** For the types job: whether it reads this file. */
  reads?(path: string): boolean;
  about?: EngineAbout;
  load(host: Host): Promise<Engine>;
  /**
   * For the symbols job: whatever on this machine decides its facts for a language, found without starting it.
   * Stored facts are dropped when this changes. Without it, nothing from this engine or a later one is stored.
   */
  setup?(host: Host, languageId: string): string;
}

/** For a program that has one name in the usual package managers. */
export function packagesNamed(name: string): EngineAbout["packages"] {
  return { apt: name, dnf: name, pacman: name, apk: name, brew: name, choco: name, scoop: name };
}
