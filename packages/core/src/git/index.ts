export { Checkout, openAround, openRepoPath } from "./checkout.ts";
export { GitProgram } from "./git-program.ts";
export { inResultOrder, patchBetween, patchesOf } from "./patch.ts";
export { pageOfPatch } from "./patch-page.ts";
export { type Range, resolveSides, splitRange } from "./sides.ts";
