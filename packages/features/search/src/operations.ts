export { count } from "./count-operation.ts";
export { dumpTree } from "./dump-tree-operation.ts";
export { listFiles } from "./list-files-operation.ts";
export { search } from "./search-operation.ts";
