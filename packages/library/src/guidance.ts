import type { Prompt } from "@dowse/core";

/** A client puts these in every conversation, so they stay under 200 tokens. */
export const INSTRUCTIONS = `dowse finds and changes code. It is always fresh and needs no indexing.
Orient with outline, or give ask a question or a whole bug report. Find definitions with find_symbols, and text or syntax with search. Give read several ids (src/a.ts#Cart.add), ranges or a stack trace, not whole files. Before changing a symbol, run find_references; rename with replace; after editing, run check.
In another git worktree, pass it as root. "Incomplete" means that something was skipped.`;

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

1. outline: on the root for its packages; on a folder for a map of its files and most-used definitions; on a file for its signatures and line ranges.
2. find_symbols for a definition by name, by Type.name, or by a few words; search for text or syntax. Each match names its enclosing symbol.
3. read the ids that came back, such as src/cart.ts#Cart.add, several in one call. It also takes a stack trace. Read a whole file only if it is short.
4. find_references before changing a symbol: its callers, with depth to see what a change affects and which tests reach it. "resolved" is certain; look at each "possible" yourself.
5. check after editing, to catch syntax errors in the changed files.

Results always reflect the files as they are now. If one says "Incomplete", it names what was skipped.${task ? `\n\nThe task: ${task}` : ""}`,
};
