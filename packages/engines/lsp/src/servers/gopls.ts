import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findUpward, type ServerSpec } from "../server.ts";

const RELATIVE_FOLDER = /(?<=^\s*|(?:\buse|=>)\s+|\(\s*)"?(\.\.?(?:[/\\][^\s")]*)?)"?(?=[\s)]|$)/gm;

export const gopls: ServerSpec = {
  program: "gopls",
  variable: "DOWSE_GOPLS_PATH",
  version: { args: ["version"], banner: /^golang\.org\/x\/tools\/gopls v?(\S+)/ },
  needs: "go",
  env: {
    GOPROXY: "off",
    // A private module would be fetched past the proxy.
    GONOPROXY: "none",
    GOVCS: "*:off",
    GOSUMDB: "off",
    GOTOOLCHAIN: "local",
    CGO_ENABLED: "0",
    GOPACKAGESDRIVER: "off",
    // Also displaces the user's own flags, of which `-mod=mod` rewrites go.mod.
    GOFLAGS: "-buildvcs=false",
    // Marks it as a descendant of the telemetry uploader, so that it starts none.
    GO_TELEMETRY_CHILD: "2",
  },
  launch: (root, scratch) => ({
    args: ["serve"],
    env: { GOWORK: copyWorkspace(root, scratch) ?? "off" },
    initializationOptions: { pullDiagnostics: true, diagnosticsTrigger: "Save" },
  }),
  settingsFiles: /\/(go\.(mod|sum|work)|vendor\/modules\.txt)$/,
  isConfigured: (root, path) => findUpward(dirname(join(root, path)), ["go.mod"]) !== undefined,
  definitionMethod: "textDocument/definition",
  maxOpenFiles: 200,
};

/** `go` keeps a go.work.sum up to date beside the go.work that it is given, even when it only reads. */
function copyWorkspace(root: string, scratch: string): string | undefined {
  const original = findUpward(root, ["go.work"]);
  if (!original) return undefined;
  const copy = join(scratch, "go.work");
  const absolute = (_: string, folder: string): string => JSON.stringify(resolve(dirname(original), folder));
  writeFileSync(copy, readFileSync(original, "utf8").replace(RELATIVE_FOLDER, absolute));
  return copy;
}
