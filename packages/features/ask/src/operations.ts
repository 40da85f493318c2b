export { ask } from "./operation.ts";
