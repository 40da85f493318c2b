import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeProgram, makeTree } from "@dowse/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { Engines } from "../src/engines/engines.ts";

test.skipIf(process.platform === "win32")("the call after an engine is installed uses it", async () => {
  const [PATH, folder] = [makeTree(), makeTree()];
  const folders = { cacheDir: folder, dataDir: folder, configDir: folder };
  const engines = new Engines({ env: { PATH }, roots: [], ...folders });
  onTestFinished(() => engines.close());
  const entry = engines.inOrder("types").find(({ name }) => name === "ty");
  const find = () => engines.ifAvailable(entry, new AbortController().signal);

  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  onTestFinished(() => vi.useRealTimers());
  expect(await find()).toMatchObject({ reason: "ty is not on PATH" });
  symlinkSync(makeProgram("ty", 'console.log("ty 1.0.0")'), join(PATH, "ty"));
  vi.advanceTimersByTime(1);
  expect(await find()).toMatchObject({ name: "ty" });
});
