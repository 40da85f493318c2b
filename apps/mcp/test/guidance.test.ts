import { makeTree, startServer } from "@dowse/testkit";
import { afterAll, expect, test } from "vitest";

const server = await startServer([makeTree({ "a.ts": "function kiwi() {\n  pear();\n}\n" })]);
const { client } = server;
afterAll(() => server.close());

test("the instructions and the prompt teach the order of the tools, briefly", async () => {
  const order = ["outline", "find_symbols", "read", "find_references", "check"];
  const { messages } = await client.getPrompt({
    name: "code_discovery_workflow",
    arguments: { task: "Find kiwi" },
  });
  const text = messages.map(({ content }) => (content as { text: string }).text).join();
  expect([...text.matchAll(/^\d\. (\w+)/gm)].map(([, name]) => name)).toEqual(order);
  expect(text).toContain("Find kiwi");
  expect(client.getInstructions()?.match(/[A-Za-z]{1,8}|\S/g)?.length).toBeLessThan(200);
});

test("the status resource counts what has been parsed", async () => {
  const uri = "dowse://index/status";
  expect((await client.listResources()).resources).toMatchObject([{ uri }]);
  await server.call("outline", { path: "." });
  const { contents } = await client.readResource({ uri });
  expect(JSON.parse((contents[0] as { text: string }).text)).toMatchObject({
    roots: [{ files: 1, watchedFolders: 1, facts: { files: 1, pending: 0, symbols: 1, references: 1 } }],
    engines: { text: "ripgrep", symbols: "ast-grep" },
  });
  await expect(client.readResource({ uri: "dowse://other" })).rejects.toThrow(uri);
});
