export { replace } from "./replace-operation.ts";
export { undo } from "./undo-operation.ts";
