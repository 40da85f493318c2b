import { languages } from "@dowse/languages";
import type { TextForm } from "./decode.ts";
import { globsToRegex } from "./globs.ts";
import type { Stamp } from "./read.ts";

export const INTENTS = [
  "production",
  "test",
  "benchmark",
  "example",
  "fixture",
  "generated",
  "build",
  "vendor",
  "docs",
] as const;
export type Intent = (typeof INTENTS)[number];

/** A member of a source's file set. */
export interface SourceFile {
  /** Relative to the source's root, with `/` separators. */
  readonly path: string;
  readonly intent: Intent;
  readonly tier: Tier;
  /** This and the rest are known only if the live index vouches for them. */
  readonly form?: TextForm | undefined;
  readonly size?: number | undefined;
  readonly stamp?: Stamp | undefined;
}

/** Production source; what supports it; and what nobody here wrote by hand, such as dependency and build folders. */
export const Tier = { source: 0, support: 1, foreign: 2 } as const;
export type Tier = (typeof Tier)[keyof typeof Tier];

interface IntentRule {
  intent: Intent;
  tier: Tier;
  /** Tried on the folder's path, with a slash at each end. */
  folder?: RegExp;
  name?: RegExp;
}

let rules: IntentRule[] | undefined;

/** The first rule that matches wins. They look at paths alone, so that a query can stop early in result order. */
function makeRules(): IntentRule[] {
  const testNames = globsToRegex(languages.flatMap((language) => language.testFiles ?? []));
  return [
    {
      intent: "vendor",
      tier: Tier.foreign,
      folder:
        /\/(node_modules|vendor|vendored|_vendor|third[_-]?party|3rdparty|bower_components|site-packages|\.venv|venv|Pods|\.yarn)\//,
    },
    // Below the top, `build` and `target` are ordinary names for source folders.
    {
      intent: "build",
      tier: Tier.foreign,
      folder: /^\/(_?build|out|target)\/|\/(dist|\.next|__pycache__)\//,
    },
    {
      intent: "generated",
      tier: Tier.foreign,
      folder: /\/(generated|__generated__|autogen)\//,
      name: /[.-]min\.(js|css)$|\.(js|css|ts)\.map$|\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$|\.gen\.\w+$|_gen\.go$|\.(g|freezed)\.dart$|\.Designer\.cs$|\.lock$|-lock\.(json|yaml)$|^(go\.sum|npm-shrinkwrap\.json)$/,
    },
    {
      intent: "fixture",
      tier: Tier.support,
      folder: /\/(_*fixtures?_*|test[_-]?data|__snapshots__|__mocks__)\//i,
      name: /\.snap$/,
    },
    {
      intent: "benchmark",
      tier: Tier.support,
      folder: /\/(bench|benches|benchmarks?)\//i,
      name: /[._]bench(mark)?\.\w+$/,
    },
    {
      intent: "test",
      tier: Tier.support,
      folder: /\/(tests?|__tests__|specs?|e2e|selftests|[\w.]+\.Tests)\/|^\/testing\//i,
      name: testNames,
    },
    {
      intent: "example",
      tier: Tier.support,
      folder: /\/(_?examples?|samples?|demos?|tutorials?)\/(?<!\/(com|org|net)\/example\/)/i,
    },
    {
      intent: "docs",
      tier: Tier.support,
      folder: /\/(docs?|documentation)\//i,
      name: /\.(md|mdx|markdown|rst|adoc)$|^(README|CHANGELOG|CHANGES|LICEN[CS]E|COPYING|NOTICE|AUTHORS)(\.txt)?$/,
    },
    {
      intent: "build",
      tier: Tier.support,
      name: /^((GNU)?[Mm]akefile(\.\w+)?|Kbuild|Rakefile|[Jj]ustfile|CMakeLists\.txt|Dockerfile|meson\.build|BUILD(\.bazel)?|pom\.xml)$|\.(mk|cmake|gradle|gradle\.kts|csproj)$/,
    },
    { intent: "production", tier: Tier.source, folder: /^/ },
  ];
}

/** Listings come a folder at a time. */
let lastFolder = { path: "\0", rule: 0 };

export function sourceFile(path: string): SourceFile {
  rules ??= makeRules();
  const nameStart = path.lastIndexOf("/") + 1;
  const folder = path.slice(0, nameStart);
  if (folder !== lastFolder.path) {
    lastFolder = { path: folder, rule: rules.findIndex((rule) => rule.folder?.test(`/${folder}`)) };
  }
  const name = path.slice(nameStart);
  const { intent, tier } = rules.find(
    (rule, index) => index === lastFolder.rule || rule.name?.test(name),
  ) as IntentRule;
  return { path, intent, tier };
}

/** The result order. */
export function compareFiles(a: SourceFile, b: SourceFile): number {
  return a.tier - b.tier || (a.path < b.path ? -1 : Number(a.path > b.path));
}
