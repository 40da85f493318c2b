export { Checkout, GitProgram, openAround, openRepoPath } from "./checkout.ts";
export { inResultOrder, pageOfPatch, patchBetween, patchesOf } from "./patch.ts";
export { type RevisionRange, resolveSides, splitRange } from "./sides.ts";
