import { readFileSync } from "node:fs";
import { join } from "node:path";
import { makeTree, runCli, startServer } from "@dowse/testkit";
import { expect, test } from "vitest";

const ARGS = ["replace", "-F", "kiwi", "fig"];

test("--interactive writes only what was agreed to, and undo takes it back", () => {
  const cwd = makeTree({ "a.txt": "kiwi\nkiwi\nkiwi\nkiwi\n" });
  const read = () => readFileSync(join(cwd, "a.txt"), "utf8");
  const { stdout, stderr } = runCli([...ARGS, "--interactive"], { cwd, input: "n\nwhat\ny\nq\n" });
  expect(stdout).toMatch(/^Wrote 1 replacement in 1 file/);
  expect(stderr).toMatch(/\(3\/4\) Apply this change.*3 changes declined/s);
  expect(read()).toBe("kiwi\nfig\nkiwi\nkiwi\n");
  runCli([...ARGS, "--interactive"], { cwd, input: "n\na\n" });
  expect(read()).toBe("kiwi\nfig\nfig\nfig\n");
  expect(runCli(["undo"], { cwd })).toMatchObject({ status: 0, stdout: "Restored 1 file\na.txt\n" });
  expect(read()).toBe("kiwi\nfig\nkiwi\nkiwi\n");
});

test("a diff is exact in a pipe, and coloured and harmless on a screen", () => {
  const cwd = makeTree({ "a.txt": "\x1b[2Jkiwi\r\n" });
  expect(runCli(ARGS, { cwd }).stdout).toContain("-\x1b[2Jkiwi\r\n+\x1b[2Jfig\r\n");
  const { stdout } = runCli(ARGS, { cwd, env: { FORCE_COLOR: "1", NO_COLOR: "" } });
  expect(stdout).toContain("\x1b[32m+␛[2Jfig\x1b[0m\r\n");
});

test("the server previews and applies, and under --read-only has no replace", async () => {
  const root = makeTree({ "a.txt": "a kiwi" });
  const [server, readOnly] = await Promise.all([startServer([root]), startServer([root, "--read-only"])]);
  const input = { query: " kiwi", replacement: "", type: "text" };
  const { previewId } = await server.json("replace", input);
  await expect(readOnly.call("replace", input)).rejects.toThrow(/replace/);
  expect(await server.json("replace", { ...input, previewId, dryRun: "false" })).toMatchObject({
    applied: true,
  });
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("a");
  await Promise.all([server.close(), readOnly.close()]);
});

test("an agent undoes its own write over MCP, and no other", async () => {
  const root = makeTree({ "a.txt": "a kiwi" });
  const server = await startServer([root]);
  const write = (query, replacement) =>
    server.json("replace", { query, replacement, type: "text", dryRun: false });
  const undo = ({ previewId }) => server.json("replace", { undo: true, dryRun: false, previewId });
  const [first, second] = [await write("kiwi", "fig"), await write("fig", "pear")];
  expect(await undo(first)).toMatchObject({ error: { code: "conflict" } });
  expect(await undo(second)).toMatchObject({ applied: true, files: [{ path: "a.txt", count: 1 }] });
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("a fig");
  await undo(first);
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("a kiwi");
  await server.close();
});
