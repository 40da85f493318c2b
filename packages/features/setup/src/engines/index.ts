export { PREFERABLE_JOBS } from "@dowse/core";
export { type Machine, shortPath, thisMachine } from "../machine.ts";
export { type Installation, planInstall, removePack } from "./install.ts";
export { type Component, type Inventory, type Row, rowsOf, takeInventory } from "./inventory.ts";
export { installableNames } from "./names.ts";
export { preferEngine } from "./prefer.ts";
