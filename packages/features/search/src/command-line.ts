// The flags of `search`, `count` and `files`. They are ripgrep's wherever dowse can do the same.

import { DowseError } from "@dowse/base";
import { type CliSwitch, queryFields, queryFlags, querySwitches } from "@dowse/core";

type Earlier = Partial<Record<string, unknown>>;

function appended(list: unknown, value: string): string[] {
  return [...((list as string[] | undefined) ?? []), value];
}

function addQuery(query: string, earlier: Earlier): Record<string, unknown> {
  return earlier.query === undefined ? { query } : { alternatives: appended(earlier.alternatives, query) };
}

function unrestrict(_value: string, { noIgnore, includeHidden }: Earlier): Record<string, unknown> {
  if (!noIgnore) return { noIgnore: true };
  if (!includeHidden) return { includeHidden: true };
  throw new DowseError("bad_input", "-uuu asks for binary files, which dowse never searches", "Use -uu.");
}

/** In ripgrep `--type` names a file type, and here it is also an argument's own name. No value is both. */
function setType(value: string, { fileType }: Earlier): Record<string, unknown> {
  return queryFields.type.safeParse(value).success
    ? { type: value }
    : { fileType: appended(fileType, value) };
}

export const fileSwitches: readonly CliSwitch[] = [
  {
    flags: "-T, --type-not <value>",
    description: "Leave out files of this ripgrep type",
    sets: (name, { fileType }) => ({ fileType: appended(fileType, `!${name}`) }),
  },
  {
    flags: "-u, --unrestricted",
    description: "Include ignored files. With -uu, hidden ones too",
    sets: unrestrict,
  },
  {
    flags: "--glob <value>",
    sets: (glob, { filePattern }) => ({ filePattern: appended(filePattern, glob) }),
  },
];

export const grepFlags = {
  ...queryFlags,
  // `-e` is a switch here, since it may be repeated.
  query: undefined,
  invert: "-v, --invert-match",
  lineMatch: "-x, --line-regexp",
  maxCount: "-m, --max-count",
  withPath: "-H, --with-filename",
  nullAfterPath: "-0, --null",
} as const;

export const grepSwitches: readonly CliSwitch[] = [
  ...querySwitches,
  ...fileSwitches,
  {
    flags: "-e, --query <value>",
    description: "The query. Repeat it to match any of several",
    sets: addQuery,
  },
  {
    flags: "-S, --smart-case",
    description: "Ignore case unless the query has capitals, which is the default",
    sets: { caseSensitive: undefined },
  },
  { flags: "-P, --pcre2", description: "Has no effect: look-around and back-references always work" },
  { flags: "--regexp <value>", sets: addQuery },
  { flags: "--type <value>", sets: setType },
  { flags: "--word-regexp", sets: { wordMatch: true } },
];
