// The git toolsets, which take the names and arguments of mcp-server-git. Replies are paged, secret files are
// withheld, and a tool that writes refuses whatever would lose work. Each definition loads the code behind it when it
// first runs.

export * from "./read-operations.ts";
export * from "./write-operations.ts";
