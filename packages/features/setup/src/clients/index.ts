// Adds dowse to MCP clients and takes it out again. Each function plans changes as values, and nothing is written
// until the caller has shown them. A user's file keeps every line that is not ours, or is left alone.

export { dowseOnPath } from "../launch.ts";
export { type Machine, shortPath, thisMachine } from "../machine.ts";
export { type ConfigChange, diffOf, writeChanges } from "./changes.ts";
export { CLIENTS, type Client, detectClients, findClient, SCOPES, type SetupScope } from "./clients.ts";
export { planInstructions } from "./guidance.ts";
export { applySetup, planSetup, snippetFor } from "./plan.ts";
export { planRemoval } from "./remove.ts";
