/** The files of dist/, by name. A child process needs its own entry, since Node 20 cannot start TypeScript. */
export const entries = {
  dowse: "apps/cli/src/main.ts",
  "dowse-mcp": "apps/mcp/src/main.ts",
  "dowse-engines": "apps/manager/src/main.ts",
  daemon: "apps/cli/src/daemon-main.ts",
  library: "packages/library/src/library.ts",
  engine: "packages/engines/contract/src/public.ts",
  parser: "packages/engines/ast-grep/src/worker/main.ts",
  "stamp-worker": "packages/index/src/monitors/stamp-worker.ts",
  "page-converter": "packages/targets/src/site/convert/worker.ts",
};
