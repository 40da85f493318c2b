export { Cluster, type Listing, type RemoteFile, type Revision } from "./cluster.ts";
export { type Endpoint, endpointOf } from "./endpoint.ts";
export { Mirror } from "./mirror.ts";
export { folderOf, splitPath } from "./paths.ts";
export * as query from "./query.ts";
export { explainOmission } from "./unindexed.ts";
