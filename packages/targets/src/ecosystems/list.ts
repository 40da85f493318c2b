import { crates } from "./crates/crates.ts";
import type { Ecosystem } from "./ecosystem.ts";
import { go } from "./go/go.ts";
import { maven } from "./maven/maven.ts";
import { npm } from "./npm/npm.ts";
import { pypi } from "./pypi/pypi.ts";

export const ECOSYSTEMS = { npm, pypi, crates, go, maven } satisfies Record<string, Ecosystem>;

export type Scheme = keyof typeof ECOSYSTEMS;

export const SCHEMES = Object.keys(ECOSYSTEMS) as Scheme[];
