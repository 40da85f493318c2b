export { Checkout, GitProgram, openAround, openRepoPath } from "./checkout.ts";
export { inResultOrder, pageOfPatch, patchBetween, patchesOf } from "./patch.ts";
export { type Range, resolveSides, splitRange } from "./sides.ts";
