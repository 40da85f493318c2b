import { makeTree } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { Calls } from "../src/server/calls.ts";

test.each(["GOOS", "GOMODCACHE", "PYTHONPATH", "VIRTUAL_ENV", "CPLUS_INCLUDE_PATH"])(
  "a language server gets its caller's %s, and never that of whoever started the process",
  async (name) => {
    vi.stubEnv(name, "starter's");
    onTestFinished(() => vi.unstubAllEnvs());
    const cwd = makeTree();
    const seen = [];
    const calls = new Calls([cwd], async (_argv, terminal) => {
      seen.push(terminal.openWorkspace({ roots: [cwd] }).store.host.env[name]);
    });
    onTestFinished(() => calls.close());
    const channel = { send() {}, receive: () => new Promise(() => {}) };
    for (const env of [{ [name]: "caller's" }, {}])
      await calls.answer({ kind: "command", argv: [], surroundings: { cwd, env } }, channel);
    expect(seen).toEqual(["caller's", undefined]);
  },
);
