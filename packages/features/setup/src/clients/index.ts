export { type Machine, shortPath, thisMachine } from "../machine.ts";
export { CLIENTS, type Client, detectClients, findClient, type Scope } from "./clients.ts";
export { applySetup, diffOf, planSetup, type Setup, snippetFor } from "./plan.ts";
