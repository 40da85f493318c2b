// What an engine may be asked, and the values that it gives back. The planner programs against this alone, which is
// what lets one engine stand in for another. `public.ts` is the part that users may implement. Apart from a few
// functions of those values, it holds only types.

export * from "./chain.ts";
export * from "./contract.ts";
export * from "./doc-comment.ts";
export * from "./entry.ts";
export * from "./facts.ts";
export * from "./needles.ts";
export * from "./references.ts";
export * from "./rewrite.ts";
export * from "./structure.ts";
export * from "./syntax.ts";
export * from "./types.ts";
