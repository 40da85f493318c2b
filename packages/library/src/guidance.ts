import type { Prompt } from "@dowse/core";

/** A client puts these in every conversation, so they stay under 200 tokens. */
export const INSTRUCTIONS = `dowse finds code faster and in fewer tokens than grep or reading whole files. It is always fresh and needs no indexing step.
Orient with outline (a folder or a file), or ask a question. Find definitions with find_symbols, and text or syntax with search. Then read just what you need by id (src/a.ts#Cart.add or #Cart.add) or by range, several in one call. Before changing a symbol, run find_references; after editing, run check.
Any location shown can be passed to read. "Incomplete" means that something was skipped.`;

/** Clients that defer tool definitions load these at once, since an agent seldom looks for a tool that it cannot see. */
export const MAIN_TOOLS: readonly string[] = [
  "ask",
  "outline",
  "find_symbols",
  "search",
  "read",
  "find_references",
];

export const codeDiscoveryWorkflow: Prompt = {
  name: "code_discovery_workflow",
  toolset: "code",
  description: "Explore unfamiliar code in few tokens: outline, find, read, references, check.",
  arguments: [{ name: "task", description: "What you want to understand or change", required: false }],
  write: async ({ task }) =>
    `Work through this codebase with the dowse tools, in this order, and stop as soon as you know enough.

1. outline: on a folder for a map of its files and most-used definitions; on a file for its signatures and line ranges.
2. find_symbols for a definition by name, by Type.name, or by a few words; search for text or syntax. Each match names its enclosing symbol.
3. read the ids that came back, such as src/cart.ts#Cart.add, several in one call. Read a whole file only if it is short.
4. find_references before changing a symbol: its callers, with depth to see what a change affects and which tests reach it. "resolved" is certain; look at each "possible" yourself.
5. check after editing, to catch syntax errors in the changed files.

Results always reflect the files as they are now. If one says "Incomplete", it names what was skipped.${task ? `\n\nThe task: ${task}` : ""}`,
};
