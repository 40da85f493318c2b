import type { ServerSpec } from "../server.ts";

/** Where `Unknown` and `Any` are declared. */
const DYNAMIC_TYPES = /\/stdlib\/(ty_extensions\b|typing\.pyi$)/;

export const ty: ServerSpec = {
  program: "ty",
  variable: "DOWSE_TY_PATH",
  version: { args: ["--version"], banner: /^ty (\S+)/ },
  launch: () => ({
    args: ["server"],
    // In a trusted workspace it has uv install what a script or a project depends on.
    initializationOptions: { untrustedWorkspace: true },
  }),
  settingsFiles: /\/(pyproject\.toml|ty\.toml|pyvenv\.cfg)$/,
  isConfigured: () => true,
  // A definition leads past a library's stub, and only the stub says that a class is a protocol.
  definitionMethod: "textDocument/declaration",
  // For a receiver of type `File | Unknown`, it gives File's member alone.
  confirmation: {
    method: "textDocument/typeDefinition",
    accepts: (types) => types.length > 0 && !types.some(({ uri = "" }) => DYNAMIC_TYPES.test(uri)),
  },
  maxOpenFiles: 200,
};
