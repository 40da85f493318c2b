import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { takeInventory } from "@dowse/setup/engines";
import { cleanup, render } from "ink-testing-library";
import { createElement } from "react";
import { afterEach, expect, test, vi } from "vitest";
import { App } from "../src/screen/app.tsx";
import { ManagerSession } from "../src/screen/session.ts";
import { FAKE_APT, FAKE_NPM, machineWith } from "./fake-machine.ts";

const [DOWN, ENTER, CTRL_C] = ["\x1b[B", "\r", "\x03"];
const PATIENCE = { timeout: 30_000, interval: 10 };
afterEach(cleanup);

async function open(machine) {
  const session = new ManagerSession(machine, await takeInventory(machine), new AbortController());
  const { stdin, lastFrame } = render(createElement(App, { session }));
  const frame = () => stripVTControlCharacters(lastFrame() ?? "");
  const see = (pattern) => vi.waitFor(() => expect(frame()).toMatch(pattern), PATIENCE);
  const moveTo = async (name) => {
    const row = session.rows.findIndex(({ component }) => component.name === name);
    for (let step = session.cursor; step < row; step++) stdin.write(DOWN);
    await see(new RegExp(`❯ ${name}`));
  };
  await see(/q quit/);
  return { session, frame, see, moveTo, press: (key) => stdin.write(key) };
}

test("lists engines by job within 24 rows, and says why one was turned down", async () => {
  const { frame, see, moveTo } = await open(machineWith({ ugrep: "console.log('something else')" }));
  expect(frame()).toMatch(/text +❯ ripgrep +in use +\d.*rg\n +ugrep +missing +adds fast text search/);
  expect(frame()).toMatch(/listing[\s\S]*structure[\s\S]*symbols[\s\S]*grammars/);
  expect(frame().split("\n").length).toBeLessThan(24);
  await moveTo("ugrep");
  await see(/ugrep: it /);
});

test("shows the command, runs it only after a yes, and probes again", async () => {
  const machine = machineWith({ "apt-get": FAKE_APT });
  const { see, moveTo, press } = await open(machine);
  await moveTo("git-grep");
  press(ENTER);
  await see(/apt-get install -y git/);
  press(ENTER);
  press("n");
  await see(/git-grep +missing/);
  expect(readdirSync(machine.env.PATH)).toEqual(["apt-get"]);
  press(ENTER);
  await see(/y yes/);
  press("y");
  await see(/git-grep +ready[\s\S]*Installed git-grep/);
});

test("explains a failure above the end of its output", async () => {
  const apt =
    "for (let n = 0; n < 99; n++) console.error('step ' + n); console.error('E: Unable to locate package ugrep'); process.exitCode = 100";
  const { frame, see, moveTo, press } = await open(machineWith({ "apt-get": apt }));
  await moveTo("ugrep");
  press(ENTER);
  await see(/y yes/);
  press("y");
  await see(/apt failed[\s\S]*apt-get update[\s\S]*step 98\nE: Unable to locate package ugrep[\s\S]*go back/);
  expect(frame().split("\n").length).toBeLessThan(24);
});

test("streams progress, and Ctrl-C stops the installer and leaves no part of a pack", async () => {
  const machine = machineWith({ npm: `${FAKE_NPM}; console.log("fetching"); setInterval(() => {}, 1000)` });
  const { session, see, moveTo, press } = await open(machine);
  await moveTo("kotlin");
  press(ENTER);
  await see(/y yes/);
  press("y");
  await see(/Installing kotlin[\s\S]*fetching/);
  press(CTRL_C);
  await vi.waitFor(() => expect(session.finished).toBe(true), PATIENCE);
  expect(readdirSync(join(machine.dataDir, "grammars"))).toEqual([]);
});

test("leaves the screen before sudo runs", async () => {
  const machine = machineWith({ "apt-get": "", sudo: FAKE_APT }, { isSuperuser: false });
  const { session, see, moveTo, press } = await open(machine);
  await moveTo("git-grep");
  press(ENTER);
  await see(/sudo\s.*apt-get[\s\S]*password/);
  press("y");
  expect(session.view.is).toBe("handover");
  const printed = [];
  await session.runOnTerminal((line) => printed.push(line));
  expect(printed.at(-1)).toBe("Setting up git");
  expect(session.view.notice).toMatch(/^Installed git-grep/);
});

test("Enter sets and clears the preferred engine", async () => {
  const machine = machineWith({});
  const preferred = () =>
    JSON.parse(readFileSync(join(machine.configDir, "config.json"), "utf8")).preferredEngines;
  const { see, moveTo, press } = await open(machine);
  await moveTo("builtin");
  press(ENTER);
  await see(/builtin\* +in use/);
  expect(preferred()).toEqual({ text: "builtin" });
  press(ENTER);
  await see(/text +ripgrep +in use/);
  expect(preferred()).toEqual({});
});
