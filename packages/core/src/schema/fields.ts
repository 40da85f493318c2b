// Arguments and output fields that several operations share. Their descriptions repeat in every tool that
// spreads them, so each is as short as it can be.

import { INTENTS } from "@dowse/sources";
import * as z from "zod";

/** A string of at most `bytes` bytes. */
export function boundedText(bytes: number): z.ZodString {
  return z.string().check((context) => {
    if (Buffer.byteLength(context.value) <= bytes) return;
    context.issues.push({ code: "too_big", origin: "string", maximum: bytes, input: context.value });
  });
}

export const queryText = boundedText(65_536);
export const flag = z.boolean().optional();
export const list = z.array(z.string()).optional();
/** For every operation that turns files into text. It reaches them as `Request.encoding`. */
export const encoding = z.string().optional();

export const filterFields = {
  path: z.string().optional().describe("Folder or file"),
  filePattern: list.describe("Globs, e.g. *.{ts,tsx}"),
  excludePattern: list,
  fileType: list.describe("ripgrep types"),
  language: z.string().optional(),
  intent: z.array(z.enum(INTENTS)).optional(),
  noIgnore: flag,
  includeHidden: flag,
};

/** Takes the place of `path` where several are given. */
export const paths = list.describe("Several folders or files");

export type Filters = z.output<z.ZodObject<typeof filterFields>> & { paths?: string[] | undefined };

export const filterFlags = {
  filePattern: "-g, --file-pattern",
  fileType: "-t, --file-type",
  includeHidden: "--hidden, --include-hidden",
} as const;

export const pagingFields = {
  limit: z.int().min(1).max(1000).optional(),
  offset: z.int().min(1).optional(),
  searchId: z.string().optional(),
};

export type Paging = z.output<z.ZodObject<typeof pagingFields>>;

export const textOrJson = z.enum(["text", "json"]).optional();

export function pageOutputFields() {
  return {
    total: z.int().describe("All results, or a lower bound if totalExact is false"),
    totalExact: z.boolean(),
    offset: z.int().describe("The position of this page's first result, from 1"),
    searchId: z.string().optional(),
    nextOffset: z.int().optional(),
  };
}

/** A revision or a name. It can never be read as an option, and it fits a command line. */
export const gitName = boundedText(4_096)
  .refine((name) => !name.startsWith("-"), "cannot start with a dash")
  .refine((name) => !/[\0\n]/.test(name), "cannot hold a line end or a NUL character");

export const repoPath = z.string().optional().describe("The repository's folder (default: the root)");
export const offset = z.int().min(1).optional().describe("Where to continue a cut reply");
export const repoFlags = { repo_path: "-C, --repo-path" } as const;

export function positionFields() {
  return {
    total: z.int(),
    totalExact: z.boolean(),
    offset: z.int(),
    nextOffset: z.int().optional().describe("Repeat the call with this offset for the rest"),
  };
}
