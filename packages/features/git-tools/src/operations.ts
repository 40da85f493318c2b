export * from "./read-operations.ts";
export * from "./write-operations.ts";
