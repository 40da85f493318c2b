/** The options of `dowse mcp`, for Node's `parseArgs`. The server reads them, and set-up keeps them in an entry. */
export const SERVER_FLAGS = {
  toolsets: { type: "string" },
  repository: { type: "string", short: "r" },
  root: { type: "string", multiple: true },
  "read-only": { type: "boolean" },
  "allow-secrets": { type: "boolean" },
  offline: { type: "boolean" },
  "allow-host": { type: "string", multiple: true },
  http: { type: "string" },
  "http-name": { type: "string", multiple: true },
  "allow-writes": { type: "boolean" },
  verbose: { type: "boolean", short: "v" },
  quiet: { type: "boolean", short: "q" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;
