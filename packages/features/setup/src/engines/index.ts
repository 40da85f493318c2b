// Lists engines and grammar packs, installs them, and sets which are preferred. An installation is first a plan, which
// the caller can show. It hides the package managers.

export { PREFERABLE_JOBS } from "@dowse/core";
export { type Machine, shortPath, thisMachine } from "../machine.ts";
export { type Installation, planInstall, removePack } from "./install.ts";
export * from "./inventory.ts";
