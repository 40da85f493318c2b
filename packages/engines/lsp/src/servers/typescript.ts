import { dirname, join } from "node:path";
import { findUpward, type ServerSpec } from "../server.ts";

/** Without this it runs npm, to fetch the types of a JavaScript project's dependencies. */
const PREFERENCES = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
};

export const typescript: ServerSpec = {
  program: "tsc",
  variable: "DOWSE_TSC_PATH",
  version: { args: ["--version"], banner: /^Version (\S+)/, leastMajor: 7 },
  launch: () => ({
    args: ["--lsp", "--stdio"],
    // A tsconfig.json can name packages that translate other kinds of file.
    initializationOptions: { runExternalCode: false },
    settings: { typescript: PREFERENCES, javascript: PREFERENCES, "js/ts": PREFERENCES },
  }),
  settingsFiles: /\/([jt]sconfig[^/]*|package)\.json$/,
  isConfigured: (root, path) =>
    findUpward(dirname(join(root, path)), ["tsconfig.json", "jsconfig.json"]) !== undefined,
  definitionMethod: "textDocument/definition",
  maxOpenFiles: 200,
};
