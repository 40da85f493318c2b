import { join } from "node:path";
import { makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { diagnose, judgeWatchLimit, thisMachine } from "../src/doctor/index.ts";

const examine = (env) =>
  diagnose(thisMachine(makeTree({ "a/b.txt": "" }), { ...process.env, HOME: makeTree(), ...env }));
const faultsOf = ({ checks }) =>
  Object.fromEntries(
    checks
      .filter(({ fix, status }) => fix && status !== "note")
      .map((one) => [one.area, `${one.status}: ${one.summary} ${one.fix}`]),
  );

test("a sound machine passes, with a live search", async () => {
  const { ok, checks } = await examine({ DOWSE_HTTP_TOKEN: "hunter2" });
  expect(ok).toBe(true);
  expect(checks.at(-1)).toMatchObject({
    area: "server",
    status: "ok",
    summary: expect.stringContaining("search"),
  });
  expect(JSON.stringify(checks)).not.toContain("hunter2");
});

test("each fault is named with its fix", async () => {
  const diagnosis = await examine({
    HOME: makeTree({ ".cursor/mcp.json": '{"mcpServers": {"dowse": {"command": "/gone/node"}}}' }),
    DOWSE_RG_PATH: "/gone/rg",
    DOWSE_CACHE_DIR: join(makeTree({ file: "" }), "file", "cache"),
    DOWSE_DATA_DIR: makeTree({ "grammars/node_modules/@ast-grep/lang-kotlin/package.json": "{}" }),
  });
  expect(diagnosis.ok).toBe(false);
  expect(faultsOf(diagnosis)).toMatchObject({
    text: expect.stringMatching(/^warning: .*\/gone\/rg.*engines install ripgrep/),
    grammars: expect.stringMatching(/^warning: Kotlin.*engines install kotlin/),
    cache: expect.stringMatching(/^warning: .*cannot be written.*DOWSE_CACHE_DIR/),
    clients: expect.stringMatching(/^problem: .*\/gone\/node.*dowse setup cursor/),
  });
});

test("a broken config file is one problem, and stops no other check", async () => {
  const diagnosis = await examine({ DOWSE_CONFIG_DIR: makeTree({ "config.json": "{" }) });
  expect(faultsOf(diagnosis)).toEqual({ config: expect.stringMatching(/^problem: .*not valid JSON/) });
  expect(diagnosis.checks.map(({ area }) => area)).toContain("cache");
});

test("a watch limit is too low once the project would take half of it", () => {
  expect(judgeWatchLimit(8192, 4000).status).toBe("ok");
  expect(judgeWatchLimit(8192, 5000).fix).toContain("max_user_watches=524288");
});
