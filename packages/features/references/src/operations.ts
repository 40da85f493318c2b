export { findReferences } from "./operation.ts";
