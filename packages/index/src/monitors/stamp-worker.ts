import { parentPort } from "node:worker_threads";
import { checkStamps, type StampBatch } from "./stamp-check.ts";

parentPort?.on("message", (batch: StampBatch) => parentPort?.postMessage(checkStamps(batch)));
