// Every operation, one feature a line. The name that an operation is exported by is its library method.

export * from "@dowse/ask/operations";
export * from "@dowse/edit/operations";
export * from "@dowse/git-tools/operations";
export * from "@dowse/indexing/operations";
export * from "@dowse/references/operations";
export * from "@dowse/review/operations";
export * from "@dowse/search/operations";
export * from "@dowse/symbols/operations";
