// Four servers and the CLI on one changing repository, on Linux only: [--minutes N] [--seed N] [--kill-every N].
// The background process is killed in about one round of N. With 0 there is none, and each server keeps its own index.
import { parseArgs } from "node:util";
import { type Footprint, soak } from "@dowse/testkit";
import { median } from "../measure.ts";

const { values } = parseArgs({
  options: {
    minutes: { type: "string", default: "10" },
    seed: { type: "string", default: "1" },
    "kill-every": { type: "string", default: "20" },
  },
});
const end = performance.now() + Number(values.minutes) * 60_000;
const { rounds, answers, kills, faults, footprints } = await soak(
  {
    servers: 4,
    files: 3_000,
    burstFiles: 30_000,
    burstEvery: 60,
    killEvery: Number(values["kill-every"]),
    goesOn: () => performance.now() < end,
  },
  Number(values.seed),
);

console.log(
  `${rounds} rounds, ${Math.floor(rounds / 60)} bursts, ${kills} kills, ${answers} answers, ${faults.length} faults`,
);
for (const fault of faults.slice(0, 20)) console.log(`  ${fault}`);
const FIFTHS = [0, 1, 2, 3, 4];
for (const measure of ["megabytes", "handles", "watches"] satisfies (keyof Footprint)[]) {
  const medians = FIFTHS.map((fifth) => {
    const part = footprints.slice((fifth * footprints.length) / 5, ((fifth + 1) * footprints.length) / 5);
    return median(part.flat().map((footprint) => footprint[measure])).toFixed(0);
  });
  console.log(`A server's median ${measure} in each fifth of the run: ${medians.join(", ")}`);
}
if (faults.length > 0) process.exitCode = 1;
