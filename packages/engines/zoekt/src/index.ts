// A client for Zoekt servers: their query language, their API, and a local mirror of the files downloaded from them.
// Zoekt only picks candidate files, which dowse then searches as it would any others. Whatever a server left out is
// reported. It hides how many servers there are and which holds what.

export { Cluster, type RemoteFile, type RemoteListing } from "./cluster.ts";
export { type Endpoint, endpointOf } from "./endpoint.ts";
export { Mirror } from "./mirror.ts";
export { folderOf, type Revision, splitPath } from "./paths.ts";
export * as query from "./query.ts";
export { explainOmission } from "./unindexed.ts";
