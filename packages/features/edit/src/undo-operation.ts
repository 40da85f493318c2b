import { counted } from "@dowse/base";
import { defineOperation } from "@dowse/core";
import * as z from "zod";

function output() {
  return z.object({ files: z.array(z.object({ path: z.string() })).describe("The files restored") });
}

export type UndoOutput = z.output<ReturnType<typeof output>>;

export const undo = defineOperation({
  name: "undo",
  description:
    "Revert this project's last replacement. It refuses to overwrite later edits; repeat it to go further back.",
  effect: "write",
  input: z.object({}),
  output,
  cli: [{ name: "undo" }],
  examples: [{}],
  run: async (_given, request) => (await import("./undo.ts")).runUndo(request),
  render: ({ files }, _input, style) =>
    [`Restored ${counted(files.length, "file")}`, ...files.map(({ path }) => style.path(path))].join("\n"),
});
