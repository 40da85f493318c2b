import { join } from "node:path";
import { git, makeRepository, makeTree, runCli, startServer, writeFiles } from "@dowse/testkit";
import { expect, onTestFinished, test } from "vitest";

async function start(...args: string[]) {
  const server = await startServer(args);
  onTestFinished(server.close);
  return server;
}

test("--repository serves the repository that holds the folder, with both toolsets and the prompts", async () => {
  const root = makeRepository({ "sub/a.txt": "a\n" });
  const { client, call } = await start("-r", join(root, "sub"));
  const { tools } = await client.listTools();
  expect(tools.filter(({ name }) => name.startsWith("git_"))).toHaveLength(14);
  expect(tools.find(({ name }) => name === "git_diff")?.annotations?.openWorldHint).toBe(false);
  expect(tools.find(({ name }) => name === "git_reset")?.annotations).toMatchObject({
    readOnlyHint: false,
    destructiveHint: true,
  });
  expect(tools.find(({ name }) => name === "git_add")?.annotations).toMatchObject({
    destructiveHint: false,
    idempotentHint: true,
  });

  const prompt = async (name: string, given = {}) =>
    JSON.stringify((await client.getPrompt({ name, arguments: given })).messages);
  expect(
    (await client.listPrompts()).prompts.map(({ name }) => name).filter((name) => name.startsWith("git_")),
  ).toEqual(["git_commit_message", "git_summarize_changes"]);
  expect(await prompt("git_commit_message")).toContain("no staged changes");
  expect(await prompt("git_summarize_changes", { repo_path: root })).toContain("no uncommitted changes");
  writeFiles(root, { "top.txt": "kiwi\n", ".env": "hunter2\n" });
  expect(await prompt("git_summarize_changes")).toContain("top.txt");
  expect(await call("git_add", { repo_path: root, files: ["top.txt"] })).toMatchObject({ isError: false });
  git(root, "add", ".env");
  expect(await prompt("git_commit_message")).toMatch(/^(?!.*hunter2).*\+kiwi/);
  expect(await prompt("git_summarize_changes", { target: "main" })).toContain("+kiwi");
  for (const given of [{ target: "nope" }, { repo_path: ".." }])
    await expect(prompt("git_summarize_changes", given)).rejects.toMatchObject({ code: -32602 });
  await expect(prompt("nope")).rejects.toMatchObject({ code: -32602 });
});

test("--read-only removes every writing tool", async () => {
  const { client, call } = await start("--repository", makeRepository({}), "--read-only");
  const { tools } = await client.listTools();
  expect(tools.filter(({ name }) => name.startsWith("git_"))).toHaveLength(8);
  expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);
  await expect(call("git_reset")).rejects.toMatchObject({ code: -32602 });
});

test("--repository stops at once if there is none", () => {
  expect(runCli(["mcp", "-r", makeTree()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not a git repository"),
  });
});

test("the tools are commands too", () => {
  const cwd = makeRepository({});
  writeFiles(cwd, { "a.txt": "a\n" });
  expect(runCli(["git", "add", "a.txt"], { cwd }).stdout).toBe("Staged 1 file: a.txt\n");
  const { hash } = JSON.parse(runCli(["git", "commit", "-m", "Add a", "--json"], { cwd }).stdout);
  expect(runCli(["git", "log", "-n", "1", "--since", "yesterday"], { cwd }).stdout).toContain(hash);
});
