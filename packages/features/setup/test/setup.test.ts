import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { DOWSE_BIN, makeTree, runCli } from "@dowse/testkit";
import { expect, test } from "vitest";
import { formatOf } from "../src/clients/formats.ts";
import {
  applySetup,
  CLIENTS,
  detectClients,
  diffOf,
  findClient,
  planInstructions,
  planRemoval,
  planSetup,
  SCOPES,
  snippetFor,
  thisMachine,
  writeChanges,
} from "../src/clients/index.ts";

const bin = makeTree();
symlinkSync(DOWSE_BIN, join(bin, "dowse"));
const PATH = `${bin}:${dirname(process.execPath)}`;

function machineWith(homeFiles = {}, projectFiles = {}, { env = {}, ...overrides } = {}) {
  const HOME = makeTree(homeFiles);
  const machine = thisMachine(makeTree(projectFiles), { HOME, PATH, ...env });
  return { ...machine, dataDir: join(HOME, "data"), platform: "linux", ...overrides };
}
const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(folder, path), entry.isDirectory() ? "folder" : readFileSync(path, "utf8")];
    }),
  );
const entryOf = ({ changes: [{ path, after }] }) => Object.values(formatOf(path).read(after))[0].dowse;
/** Wherever the tests' own Node lies, its path is not what they are about. */
const copy = { node: "/usr/bin/node", script: "/opt/dowse/dowse.js" };
const plan = (machine, id, scope = "user", args = []) =>
  planSetup(machine, findClient(id), scope, args, copy);
const edited = (file, text, id) => plan(machineWith({ [file]: text }), id).changes[0].after;
const FOLDER = `\${workspaceFolder}`;

test.each([
  ["claude-code", "user", ".claude.json", "mcpServers", undefined],
  ["claude-code", "project", ".mcp.json", "mcpServers", undefined],
  ["claude-desktop", "user", ".config/Claude/claude_desktop_config.json", "mcpServers", "root"],
  ["cursor", "user", ".cursor/mcp.json", "mcpServers", FOLDER],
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
  const { command, args } = formatOf(path).read(after)[key].dowse;
  const words = ["mcp", root === "root" ? machine.roots[0] : root].filter(Boolean);
  expect([command, ...args]).toEqual([
    ...(scope === "user" ? [copy.node, copy.script] : ["dowse"]),
    ...words,
  ]);
  const printed = formatOf(path).read(snippetFor(machine, findClient(id), scope))[key].dowse;
  expect(printed.args).toEqual(scope === "user" ? [DOWSE_BIN, ...words] : words);
  writeChanges(machine, plan(machine, id, scope).changes);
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
  const packaged = "AppData/Local/Packages/Claude_pzs8/LocalCache/Roaming/Claude/claude_desktop_config.json";
  const usual = "AppData/Roaming/Claude/claude_desktop_config.json";
  const onWindows = (files) => fileOf("claude-desktop", files, {}, { platform: "win32" });
  expect(onWindows({ [packaged]: "{}", [usual]: "{}" })).toBe(packaged);
  expect(onWindows({ "AppData/Local/Packages/Claude_pzs8/x": "" })).toBe(packaged);
  expect(onWindows({ "AppData/Local/Packages/Claude_pzs8/x": "", [usual]: "{}" })).toBe(usual);
  const [remote, both] = [
    ".vscode-server/data/User/mcp.json",
    { ".vscode-server/x": "", ".config/Code/x": "" },
  ];
  expect(fileOf("vscode", { ".vscode-server/x": "" })).toBe(remote);
  expect(fileOf("vscode", both, {}, { env: { SSH_CONNECTION: "1" } })).toBe(remote);
  expect(fileOf("vscode", both)).toBe(".config/Code/User/mcp.json");
  const moved = (id, env) => findClient(id).userFile(machineWith({}, {}, { env }));
  expect(moved("cline", { CLINE_DIR: "/a" })).toBe("/a/data/settings/cline_mcp_settings.json");
  expect(moved("cline", { CLINE_DIR: "/a", CLINE_DATA_DIR: "/b" })).toBe(
    "/b/settings/cline_mcp_settings.json",
  );
  expect(moved("gemini-cli", { GEMINI_CLI_HOME: "/a" })).toBe("/a/.gemini/settings.json");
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

test.each([
  [
    "cursor",
    ".cursor/mcp.json",
    '{"mcpServers":{"a":{"args":["hunter2"]},"dowse":{"env":{"KEY":"hunter2"}}}}',
  ],
  ["codex", ".codex/config.toml", "[mcp_servers.dowse]\nenv = { KEY = 'hunter2' }\n"],
  [
    "cursor",
    ".cursor/mcp.json",
    `{/* Bob's hunter2 */"mcpServers":{"o":{"command":"it's","env":{"KEY":"hunter2"}}}}`,
  ],
  ["codex", ".codex/config.toml", '[mcp_servers.dowse]\n[mcp_servers.dowse.env]\nKEY = """\nhunter2\n"""\n'],
])("the preview for %s shows dowse's own values, and no key that shares a changed line", (id, file, text) => {
  const machine = machineWith({ [file]: text });
  const changes = [plan(machine, id).changes[0], ...planRemoval(machine, [findClient(id)], ["user"]).changes];
  const preview = changes.flatMap(diffOf).join("\n");
  expect(preview).toContain(copy.script);
  expect(preview).toMatch(/KEY"? ?[:=] ?"…"/);
  expect(preview).not.toContain("hunter2");
});

test("the preview of a removal shows none of the user's own arguments", () => {
  const machine = machineWith({
    ".cursor/mcp.json": '{"mcpServers":{"dowse":{"command":"docker","args":["-e","K=hunter2"]}}}',
  });
  const [change] = planRemoval(machine, [findClient("cursor")], ["user"]).changes;
  expect(diffOf(change)).toEqual([
    "@@ line 1",
    '-{"mcpServers":{"dowse":{"command":"docker","args":["…","…"]}}}',
  ]);
});

test.each([
  ["--bogus", "Unknown option"],
  ["--http=0", "cannot have --http"],
])("the server's option %s is refused before anything is shown or started", (option, message) => {
  const run = runCli(["setup", "cursor", "--print", "--", option], {
    cwd: makeTree(),
    env: { HOME: makeTree() },
  });
  expect(run).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test.each(["", "// only a comment", "{}", '{"a":1}', '{"mcpServers":{}}'])("JSON grows from %j", (text) => {
  const after = edited(".cursor/mcp.json", text, "cursor");
  expect(formatOf(".json").read(after).mcpServers.dowse.args).toEqual([copy.script, "mcp", FOLDER]);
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
    /^\[mcp_servers."dowse"\]\ncommand = ".*node" # why\nargs = \[.*"mcp"\]\nenv_vars = .*\n\n\[mcp_servers.dowse.env\]\nA = "1"\n$/,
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
    args: [copy.script, "mcp", machine.roots[0], "--read-only"],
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
  expect(entryOf(plan(machine, "cursor")).env).toEqual({ DOWSE_DATA_DIR: "/data" });
});

test("it writes only an entry that starts a server, into a file that has not changed", async () => {
  const machine = machineWith();
  const bad = plan(machine, "vscode", "project", ["--toolsets", "nonsense"]);
  const { path } = bad.changes[0];
  await expect(applySetup(machine, bad)).rejects.toThrow(/Unknown toolset/);
  expect(existsSync(path)).toBe(false);

  const good = plan(machine, "vscode", "project");
  expect(await applySetup(machine, good)).toBeGreaterThan(0);
  expect(readFileSync(path, "utf8")).toBe(good.changes[0].after);
  writeFileSync(path, "{}");
  await expect(applySetup(machine, good)).rejects.toMatchObject({ code: "conflict" });
  expect(readFileSync(path, "utf8")).toBe("{}");
});

const withEntry = (dowse) => ({ ".gemini/settings.json": JSON.stringify({ mcpServers: { dowse } }) });

test.each([
  ["dowse-mcp --read-only", "", "--read-only"],
  ["node /old/dowse-mcp.js /src --read-only", "", "/src --read-only"],
  ["dowse --root /src mcp --read-only", "--read-only", "--root /src --read-only"],
  [
    "dowse mcp --read-only --toolsets=git",
    "--offline --toolsets code",
    "--read-only --toolsets code --offline",
  ],
  ["dowse mcp --allow-host a -r /src", "--allow-host b", "--allow-host a -r /src --allow-host b"],
])("`%s`, set up again with `%s`, keeps its options", (old, given, expected) => {
  const [command, ...args] = old.split(" ");
  const setup = plan(
    machineWith(withEntry({ command, args })),
    "gemini",
    "user",
    given.split(" ").filter(Boolean),
  );
  expect(entryOf(setup).args.slice(2).join(" ")).toBe(expected);
});

test.each([
  [{ command: "docker", args: ["run", "--network=none", "image", "dowse", "mcp"] }],
  [{ command: "sh", args: ["-c", "dowse mcp --read-only"] }],
  [{ command: "dowse mcp --read-only" }],
])("an entry of the user's own making is neither changed nor run: %j", (entry) => {
  const machine = machineWith(withEntry(entry));
  const { changes, startIn } = plan(machine, "gemini");
  expect([changes.map(({ path }) => relative(machine.home, path)), startIn]).toEqual([
    [".agents/skills/dowse/SKILL.md"],
    undefined,
  ]);
  expect(() => plan(machine, "gemini", "user", ["--offline"])).toThrow(/command of your own/);
});

test("a project's entry is tied to this machine only if dowse is not on PATH, and then says so", () => {
  const env = { PATH: "", DOWSE_DATA_DIR: "/data" };
  expect(entryOf(plan(machineWith({}, {}, { env: { ...env, PATH } }), "gemini", "project"))).toEqual({
    command: "dowse",
    args: ["mcp"],
  });
  const tied = plan(machineWith({}, {}, { env }), "gemini", "project");
  expect([entryOf(tied).command, tied.notes]).toEqual([
    copy.node,
    [expect.stringContaining("not on your PATH")],
  ]);
  const shared = plan(
    machineWith({}, withEntry({ command: "dowse", args: ["mcp"] }), { env }),
    "gemini",
    "project",
  );
  expect(() => shared.startIn("/project")).toThrow(/not on PATH/);
});

test("Codex is asked for the variables that it would withhold, and a project's own are never used", () => {
  const files = {
    ".codex/config.toml": '[mcp_servers.dowse]\nenv_vars = ["MINE"]\nenv = { NODE_OPTIONS = "x" }\n',
  };
  const env = { HTTPS_PROXY: "proxy", DOWSE_RG_PATH: "/rg", OTHER: "1" };
  const setup = plan(machineWith({}, files, { env }), "codex", "project");
  expect(entryOf(setup).env_vars).toEqual(
    expect.arrayContaining(["MINE", "HTTPS_PROXY", "SSH_AUTH_SOCK", "VIRTUAL_ENV", "DOWSE_RG_PATH"]),
  );
  expect(Object.keys(setup.startIn("/project").env)).toEqual([
    "HTTPS_PROXY",
    "DOWSE_RG_PATH",
    "HOME",
    "PATH",
  ]);
});

test.each(["claude-code", "cursor", "codex", "claude-desktop"])(
  "%s's entry answers a search, started as that client would start it",
  async (id) => {
    const machine = machineWith();
    expect(await applySetup(machine, planSetup(machine, findClient(id), "user"))).toBeGreaterThan(10);
  },
);

test("an entry that lists its tools but cannot search is not written", async () => {
  const machine = machineWith();
  const withoutFolder = { ...findClient("cursor"), expandsFolder: [] };
  await expect(applySetup(machine, planSetup(machine, withoutFolder, "user"))).rejects.toThrow(/no root/);
  expect(existsSync(join(machine.home, ".cursor"))).toBe(false);
});

test("a user's entry survives an upgrade that removes its Node and its copy of dowse", async () => {
  const machine = machineWith();
  const folderOf = (version) => join(machine.home, "it's nvm", version);
  mkdirSync(folderOf("v20.19.0"), { recursive: true });
  const installed = {
    node: join(folderOf("v20.19.0"), "node"),
    script: join(folderOf("v20.19.0"), "dowse.js"),
  };
  symlinkSync(process.execPath, installed.node);
  symlinkSync(DOWSE_BIN, installed.script);
  const setup = planSetup(machine, findClient("cursor"), "user", [], installed);
  writeChanges(machine, setup.changes);
  const check = () => applySetup(machine, { ...setup, changes: [] });
  renameSync(folderOf("v20.19.0"), folderOf("v22.1.0"));
  expect(await check()).toBeGreaterThan(10);
  rmSync(folderOf("v22.1.0"), { recursive: true });
  await expect(check()).rejects.toThrow(/Install it again/);
  writeChanges(machine, planRemoval(machine, CLIENTS, SCOPES).changes);
  expect(filesIn(machine.home)).toEqual({ "it's nvm": "folder" });
});

function setUpAll(machine, ids, scope) {
  for (const id of ids) {
    writeChanges(machine, plan(machine, id, scope).changes);
    writeChanges(machine, planInstructions(machine, findClient(id), scope));
  }
}

test("clients that share a folder get one skill and one block, which go with the last of them", () => {
  const machine = machineWith({}, { ".gemini/skills/dowse/SKILL.md": "an older copy" });
  setUpAll(machine, ["codex", "cursor", "gemini"], "project");
  const guidance = () =>
    Object.keys(filesIn(machine.roots[0]))
      .filter((path) => path.endsWith(".md"))
      .sort();
  expect(guidance()).toEqual([".agents/skills/dowse/SKILL.md", "AGENTS.md", "GEMINI.md"]);
  expect(filesIn(machine.roots[0])["AGENTS.md"]).toMatch(
    /^<!-- dowse:begin -->\n[^<]*dowse ask[^<]*<!-- dowse:end -->\n$/,
  );
  const remove = (...ids) => writeChanges(machine, planRemoval(machine, ids.map(findClient), SCOPES).changes);
  remove("codex", "gemini");
  expect(guidance()).toEqual([".agents/skills/dowse/SKILL.md", "AGENTS.md"]);
  remove("cursor");
  expect(filesIn(machine.roots[0])).toEqual({});
});

test.each([
  [{}, "CLAUDE.md"],
  [{ "AGENTS.md": "a" }, "AGENTS.md"],
  [{ "AGENTS.md": "a", "CLAUDE.md": "c" }, "CLAUDE.md"],
  [{ "AGENTS.md": "a", "CLAUDE.md": "@AGENTS.md\n" }, "AGENTS.md"],
])("given %j, Claude Code's block goes into %s", (files, name) => {
  const machine = machineWith({}, files);
  expect(planInstructions(machine, findClient("claude"), "project")).toMatchObject([
    { path: join(machine.roots[0], name) },
  ]);
});

test("a block recommends no write once a client that reads it is read-only", () => {
  const machine = machineWith();
  const block = () => filesIn(machine.roots[0])["AGENTS.md"];
  setUpAll(machine, ["codex", "cursor"], "project");
  expect(block()).toContain("dowse replace");
  writeChanges(machine, planSetup(machine, findClient("codex"), "project", ["--read-only"]).changes);
  for (const id of ["codex", "cursor"]) {
    setUpAll(machine, [id], "project");
    expect(block()).toContain("dowse refs");
    expect(block()).not.toContain("dowse replace");
  }
});

test("a block is updated where it stands, and broken marks are refused", () => {
  const after = (text) =>
    planInstructions(machineWith({}, { "AGENTS.md": text }), findClient("codex"), "project")[0].after;
  expect(after("a\r\n<!-- dowse:begin -->stale<!-- dowse:end -->\r\nz")).toMatch(
    /^a\r\n<!-- dowse:begin -->\r\n(.*\r\n)+<!-- dowse:end -->\r\nz$/,
  );
  expect(() => after("<!-- dowse:begin -->\nmine")).toThrow(/exactly one/);
});

test("removal gives back every file as it was", () => {
  const machine = machineWith(
    {
      ".claude.json": '{\n  "theme": "dark"\n}\n',
      ".claude/CLAUDE.md": "\ufeff# Mine\r\n",
      ".codex/AGENTS.md": "no last newline",
      ".codex/config.toml": '# mine\n[mcp_servers.other]\ncommand = "o" # keep\n',
      ".cursor/mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t// why\r\n\t\t"other": {} // keep\r\n\t}\r\n}',
    },
    { "AGENTS.md": "# Rules\n\n", "a.txt": "" },
  );
  const state = () => [filesIn(machine.home), filesIn(machine.roots[0])];
  const before = state();
  for (const scope of SCOPES) {
    const ids = CLIENTS.filter(({ projectFile }) => scope === "user" || projectFile).map(({ id }) => id);
    setUpAll(machine, ids, scope);
  }
  const { changes, failures } = planRemoval(machine, CLIENTS, SCOPES);
  writeChanges(machine, changes);
  expect([state(), failures]).toEqual([before, []]);
});

test.each([
  ["a.json", '{"s": {"a": 1, // why\n "dowse": {}\n}}', '{"s": {"a": 1 // why\n}}'],
  [
    "a.json",
    '{"s": {\n  "dowse": {} /* x */,\n  // why\n  "a": 1,\n}}',
    '{"s": {\n   /* x */\n  // why\n  "a": 1,\n}}',
  ],
  ["a.toml", "[s.dowse]\na = 1 # x\n\n[s.dowse.env]\nb = 2\n# why\n[s.other]\n", "# why\n[s.other]\n"],
])("removing an entry from %s keeps its neighbours' comments", (name, before, after) => {
  expect(formatOf(name).remove(before, "s", "dowse")).toBe(after);
});

test("the command keeps --read-only, adds the block, and removes it all despite a broken file", () => {
  const cwd = makeTree({
    ".cursor/mcp.json": '{"mcpServers":{"dowse":{"command":"dowse-mcp","args":["--read-only"]}}}',
  });
  const HOME = makeTree({ ".claude.json": "{" });
  const dowse = (line) => runCli(line.split(" "), { cwd, env: { HOME, PATH } });
  expect(dowse("setup cursor --scope project --yes").status).toBe(0);
  const files = filesIn(cwd);
  expect(JSON.parse(files[".cursor/mcp.json"]).mcpServers.dowse.args).toEqual(["mcp", FOLDER, "--read-only"]);
  expect(files["AGENTS.md"]).toContain("dowse:begin");
  expect(dowse("setup --remove --yes")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("cannot be parsed"),
  });
  expect(filesIn(cwd)).toEqual({});
});
