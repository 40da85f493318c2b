export * from "./contract.ts";
export * from "./doc-comment.ts";
export * from "./facts.ts";
export * from "./needles.ts";
export * from "./references.ts";
export * from "./rewrite.ts";
export * from "./structure.ts";
export * from "./syntax.ts";
