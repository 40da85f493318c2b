export { PREFERABLE_JOBS } from "@dowse/core";
export { type Machine, shortPath, thisMachine } from "../machine.ts";
export { type Installation, planInstall, removePack } from "./install.ts";
export * from "./inventory.ts";
export { installableNames } from "./names.ts";
