export { renderDiff } from "./render-replace.ts";
export { noteInterruptedApply } from "./writer/interrupted.ts";
