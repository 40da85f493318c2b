import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { writeAtomically } from "@dowse/base";
import { DOWSE_BIN, makeTree } from "@dowse/testkit";
import { expect, test } from "vitest";
import { formatOf } from "../src/clients/formats.ts";
import {
  applySetup,
  detectClients,
  diffOf,
  findClient,
  planSetup,
  snippetFor,
  thisMachine,
} from "../src/clients/index.ts";

function machineWith(homeFiles = {}, projectFiles = {}, overrides = {}) {
  return {
    ...thisMachine(makeTree(projectFiles), { HOME: makeTree(homeFiles) }),
    platform: "linux",
    ...overrides,
  };
}
const plan = (machine, id, scope = "user", args = []) => planSetup(machine, findClient(id), scope, args);
const edited = (file, text, id) => plan(machineWith({ [file]: text }), id).changes[0].after;
const FOLDER = `\${workspaceFolder}`;

test.each([
  ["claude-code", "user", ".claude.json", "mcpServers", undefined],
  ["claude-code", "project", ".mcp.json", "mcpServers", undefined],
  ["claude-desktop", "user", ".config/Claude/claude_desktop_config.json", "mcpServers", "root"],
  ["cursor", "user", ".cursor/mcp.json", "mcpServers", undefined],
  ["cursor", "project", ".cursor/mcp.json", "mcpServers", FOLDER],
  ["vscode", "user", ".config/Code/User/mcp.json", "servers", undefined],
  ["vscode", "project", ".vscode/mcp.json", "servers", FOLDER],
  ["codex", "user", ".codex/config.toml", "mcp_servers", undefined],
  ["codex", "project", ".codex/config.toml", "mcp_servers", undefined],
  ["windsurf", "user", ".codeium/windsurf/mcp_config.json", "mcpServers", "root"],
  ["zed", "user", ".config/zed/settings.json", "context_servers", undefined],
  ["zed", "project", ".zed/settings.json", "context_servers", undefined],
  ["cline", "user", ".cline/data/settings/cline_mcp_settings.json", "mcpServers", "root"],
  ["roo-code", "project", ".roo/mcp.json", "mcpServers", undefined],
  ["antigravity", "user", ".gemini/config/mcp_config.json", "mcpServers", "root"],
  ["gemini-cli", "project", ".gemini/settings.json", "mcpServers", undefined],
])("%s, per %s: %s", (id, scope, file, key, root) => {
  const machine = machineWith();
  const base = scope === "user" ? machine.home : machine.roots[0];
  const [{ path, after }] = plan(machine, id, scope).changes;
  expect(relative(base, path)).toBe(file);
  const { args } = formatOf(path).read(after)[key].dowse;
  expect(args).toEqual([DOWSE_BIN, "mcp", root === "root" ? machine.roots[0] : root].filter(Boolean));
  expect(snippetFor(machine, findClient(id), scope)).toBe(after.trimEnd());
  for (const change of plan(machine, id, scope).changes) writeAtomically(change.path, change.after);
  expect(plan(machine, id, scope).changes).toEqual([]);
});

test("files follow the platform, and the release that is installed", () => {
  const fileOf = (id, ...given) => {
    const machine = machineWith(...given);
    return relative(machine.home, findClient(id).userFile(machine));
  };
  expect(fileOf("claude-desktop", {}, {}, { platform: "darwin" })).toMatch(
    /^Library\/Application Support\/Claude/,
  );
  expect(fileOf("zed", {}, {}, { platform: "darwin" })).toBe(".config/zed/settings.json");
  expect(fileOf("vscode", {}, {}, { platform: "win32" })).toBe("AppData/Roaming/Code/User/mcp.json");
  expect(fileOf("antigravity", { ".gemini/antigravity/x": "" })).toBe(".gemini/antigravity/mcp_config.json");
  const found = detectClients(machineWith({ ".cursor/x": "", ".gemini/config/x": "" }), "user");
  expect(found.map(({ id }) => id)).toEqual(["cursor", "antigravity"]);
});

test("JSON keeps every line it had, with its mark, tabs, comments and line ends", () => {
  const lines = [
    "\ufeff// mine",
    "{",
    '\t"mcpServers": {',
    '\t\t"other": { "env": {"KEY": "hunter2"} }, // keep',
    "\t},",
    '\t"big": 12345678901234567890 /* exact */',
    "}",
    "",
  ];
  const [change] = plan(machineWith({ ".cursor/mcp.json": lines.join("\r\n") }), "cursor").changes;
  expect(change.after.split("\r\n").filter((line) => lines.includes(line))).toEqual(lines);
  expect(change.after).toContain('\r\n\t\t"dowse": {\r\n\t\t\t"type"');
  expect(diffOf(change).join("\n")).not.toContain("hunter2");
});

test.each(["", "// only a comment", "{}", '{"a":1}', '{"mcpServers":{}}'])("JSON grows from %j", (text) => {
  const after = edited(".cursor/mcp.json", text, "cursor");
  expect(formatOf(".json").read(after).mcpServers.dowse.args).toEqual([DOWSE_BIN, "mcp"]);
  expect(after.includes("comment")).toBe(text.includes("comment"));
});

test("TOML is appended to, or has only the entry's values replaced", () => {
  const mine =
    '# mine\nmodel = "x"\nnote = """\n[mcp_servers.dowse]\n"""\n\n[mcp_servers.other]\ncommand = "o" # keep';
  expect(
    edited(".codex/config.toml", mine, "codex").startsWith(`${mine}\n\n[mcp_servers.dowse]\ncommand = "`),
  ).toBe(true);
  const old = '[mcp_servers."dowse"]\ncommand = "gone" # why\n\n[mcp_servers.dowse.env]\nA = "1"\n';
  expect(edited(".codex/config.toml", old, "codex")).toMatch(
    /^\[mcp_servers."dowse"\]\ncommand = ".*node" # why\nargs = \[.*"mcp"\]\n\n\[mcp_servers.dowse.env\]\nA = "1"\n$/,
  );
});

test("a repeat mends the paths and keeps what the user added", () => {
  const dowse = {
    command: "/gone/node",
    args: ["/gone/dowse.js", "mcp", "/gone", "--read-only"],
    env: { A: "1" },
    timeout: 9,
  };
  const machine = machineWith({
    ".codeium/windsurf/mcp_config.json": JSON.stringify({ mcpServers: { dowse } }),
  });
  expect(JSON.parse(plan(machine, "windsurf").changes[0].after).mcpServers.dowse).toMatchObject({
    args: [DOWSE_BIN, "mcp", machine.roots[0], "--read-only"],
    env: { A: "1" },
    timeout: 9,
  });
});

test.each([
  ["cursor", '{\n"mcpServers": {', /cannot be parsed.*line 2/],
  ["cursor", "[]", /table of servers/],
  ["cursor", '{"mcpServers": null}', /table of servers/],
  ["cursor", '{"mcpServers": {}, "mcpServers": {"a": {}}}', /cannot be edited safely/],
  ["cursor", '{"mcpServers": {"dowse": {"url": "http://localhost"}}}', /remote server/],
  ["cursor", Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
  ["codex", "model = ", /cannot be parsed.*line 1/],
  ["codex", "mcp_servers = { a = {} }", /cannot be edited safely/],
])("%s refuses %j", (id, text, message) => {
  expect(() => edited(id === "codex" ? ".codex/config.toml" : ".cursor/mcp.json", text, id)).toThrow(message);
});

test("a project's link cannot steer the write, and the home folder is never a root", () => {
  const machine = machineWith();
  symlinkSync(machine.home, join(machine.roots[0], ".cursor"));
  symlinkSync(join(machine.home, "new"), join(machine.roots[0], ".mcp.json"));
  for (const id of ["cursor", "claude-code"])
    expect(() => plan(machine, id, "project")).toThrow(/out of the project/);
  expect(() => plan(thisMachine(machine.home, machine.env), "claude-desktop")).toThrow(/needs a project/);
});

test("moved folders are passed on to the server", () => {
  const machine = thisMachine(makeTree(), { HOME: makeTree(), DOWSE_DATA_DIR: "/data" });
  expect(plan(machine, "cursor").launch.env).toEqual({ DOWSE_DATA_DIR: "/data" });
});

test("it writes only an entry that starts a server, into a file that has not changed", async () => {
  const machine = machineWith();
  const bad = plan(machine, "vscode", "project", ["--toolsets", "nonsense"]);
  const { path } = bad.changes[0];
  await expect(applySetup(machine, bad)).rejects.toThrow(/Unknown toolset/);
  expect(existsSync(path)).toBe(false);

  const good = plan(machine, "vscode", "project");
  expect((await applySetup(machine, good)).tools).toBeGreaterThan(0);
  expect(readFileSync(path, "utf8")).toBe(good.changes[0].after);
  writeFileSync(path, "{}");
  await expect(applySetup(machine, good)).rejects.toMatchObject({ code: "conflict" });
  expect(readFileSync(path, "utf8")).toBe("{}");
});
