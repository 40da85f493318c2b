import * as z from "zod";
import type { Operation } from "./operation.ts";

/** Clients show a model every tool at once, so the syntax is spelled out for this one alone. */
const DESCRIBED_IN = "search";
const SYNTAX =
  "Any read tool: look in git:REV, zoekt:NAME, github:O/R#REF, npm|pypi|crates|go:NAME[@V], maven:G:A[@V], node|python|rust|go|java:STDLIB_MODULE or site:URL instead. Default V: the project's";

/** Gives a reading tool of the code toolset its `target` argument, and the output that goes with it. */
export function withTarget(operation: Operation): Operation {
  const { name, toolset, effect, targets, input, output } = operation;
  if (toolset !== "code" || effect !== "read" || targets === "none") return operation;
  const target = z.string().optional();
  return {
    ...operation,
    input: input.safeExtend({ target: name === DESCRIBED_IN ? target.describe(SYNTAX) : target }),
    output: () => output().extend(outputFields(targets === "several")),
  };
}

export function takesTarget({ input }: Operation): boolean {
  return "target" in input.shape;
}

function outputFields(several: boolean): z.ZodRawShape {
  const one = {
    target: z.string().optional().describe("The target that was read, pinned"),
    targetOrigin: z
      .string()
      .optional()
      .describe("What chose its version: installed, latest or a file's name"),
    targetDocs: z.string().optional().describe("A package's documentation site, as a target"),
  };
  if (!several) return one;
  const part = z.object({
    ...one,
    status: z.enum(["ready", "pending", "failed"]),
    total: z.int().optional(),
    searchId: z.string().optional(),
    nextOffset: z.int().optional(),
  });
  return {
    ...one,
    targets: z.array(part).optional().describe("If several were given. Each result then names its own"),
  };
}
