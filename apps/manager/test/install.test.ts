import { createDowse } from "@dowse/library";
import { planInstall, preferEngine, removePack, takeInventory } from "@dowse/setup/engines";
import { makeTree, runCli } from "@dowse/testkit";
import { beforeAll, expect, test } from "vitest";
import { FAKE_NPM, machineWith } from "./fake-machine.ts";

const quietly = { onLine() {}, signal: new AbortController().signal };
let bare: unknown;
beforeAll(async () => {
  bare = await takeInventory(machineWith({}));
});

test.each([
  [["apt-get"], "ugrep", "apt-get install -y ugrep"],
  [["dnf"], "ugrep", "dnf install -y ugrep"],
  [["pacman"], "ast-grep", "pacman -S --needed --noconfirm ast-grep"],
  [["apk"], "git", "apk add git"],
  [["apt-get", "brew"], "ugrep", "brew install ugrep"],
  [["winget"], "ugrep", "winget install --exact --id Genivia.ugrep"],
  [["choco"], "ugrep", "choco install -y ugrep"],
  [["scoop"], "ugrep", "scoop install ugrep"],
  [["apt-get", "npm"], "ast-grep", "npm install --global @ast-grep/cli"],
])("with %j, %s is `%s`", async (programs, name, command) => {
  const machine = machineWith(Object.fromEntries(programs.map((program) => [program, ""])));
  expect((await planInstall(machine, bare, name, true)).command).toBe(`${machine.env.PATH}/${command}`);
});

test("sudo never waits for a password that nobody can type, and a dead end says what to do", async () => {
  const asUser = (programs) =>
    planInstall(machineWith(programs, { isSuperuser: false }), bare, "ugrep", false);
  expect((await asUser({ dnf: "", sudo: "" })).command).toMatch(/sudo -n \S+dnf install/);
  await expect(asUser({ dnf: "" })).rejects.toMatchObject({ hint: expect.stringMatching(/^As root, run/) });
  await expect(asUser({})).rejects.toMatchObject({ hint: expect.stringContaining("by hand") });
});

test("an installer's own word is not taken for success", async () => {
  const plan = await planInstall(machineWith({ apk: "" }), bare, "ugrep", false);
  await expect(plan.run(quietly)).rejects.toThrow(/succeeded, but ugrep does not work/);
});

test("a running workspace sees a pack come and go", async () => {
  const machine = machineWith({ npm: FAKE_NPM });
  const dowse = createDowse({ root: makeTree({ "A.kt": 'fun f() { println("a") }\n' }), env: machine.env });
  const search = () => dowse.search({ type: "ast", query: "println($A)" });
  expect((await search()).warnings.join()).toContain("dowse engines install kotlin");
  expect(await (await planInstall(machine, bare, "KT", false)).run(quietly)).toMatch(/^Installed kotlin/);
  expect(await search()).toMatchObject({ total: 1, complete: true });
  expect(removePack(await takeInventory(machine), "kotlin")).toMatch(/^Removed/);
  expect(await search()).toMatchObject({ total: 0, complete: false });
  await dowse.close();
});

test("wrong names are refused with the reason", () => {
  const machine = machineWith({});
  expect(() => removePack(bare, "../x")).toThrow(/no engine or grammar pack named/);
  expect(() => removePack(bare, "ripgrep")).toThrow(/not a grammar pack/);
  expect(() => removePack(bare, "python")).toThrow(/part of dowse/);
  expect(() => preferEngine(machine, bare, "ugrep")).toThrow(/not available/);
  expect(() => preferEngine(machine, bare, "ugrep", "listing")).toThrow(/not an engine for listing/);
});

test("without a terminal it lists, needs --yes to install, and stores a preference", () => {
  const { env, roots } = machineWith({ npm: FAKE_NPM });
  const engines = (...words) => runCli(["engine", ...words], { env, cwd: roots[0] });
  expect(engines("install", "kotlin")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/npm install[\s\S]*--yes/),
  });
  expect(engines("install", "kotlin", "--yes").status).toBe(0);
  expect(engines("use", "builtin").status).toBe(0);
  const listed = JSON.parse(engines("list", "--json").stdout);
  expect(listed.packs.filter(({ state }) => state === "ready").map(({ name }) => name)).toEqual(["kotlin"]);
  expect(listed.engines.find(({ name }) => name === "builtin").inUseFor).toEqual(
    expect.arrayContaining(["text", "listing"]),
  );
});
