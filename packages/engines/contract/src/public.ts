// What `dowse/engine` exports. Every name here is a promise to users.

export { DowseError, type ErrorCode } from "@dowse/base/error";
export type {
  CountRequest,
  Declined,
  Engine,
  Listing,
  ListRequest,
  Probe,
  Scan,
  Skipped,
  TextMatch,
  TextQuery,
  TextRequest,
} from "./contract.ts";
