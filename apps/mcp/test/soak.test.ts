import { soak } from "@dowse/testkit";
import { expect, test } from "vitest";

test("two servers and the CLI stay right through edits, branch switches, a burst of files and kills of the background process", async () => {
  const plan = {
    servers: 2,
    files: 400,
    burstFiles: 2_000,
    burstEvery: 5,
    killEvery: 2,
    goesOn: (round) => round <= 8,
  };
  const { faults, answers, kills } = await soak(plan, Number(process.env.DOWSE_TEST_SEED ?? 1));
  expect(faults).toEqual([]);
  expect(answers).toBe(56);
  expect(kills).toBeGreaterThan(0);
});
