export { check } from "./check/operation.ts";
export { diff } from "./diff/operation.ts";
export { history } from "./history/operation.ts";
