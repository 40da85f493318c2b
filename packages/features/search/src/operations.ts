// Finds text and syntax patterns, counts them and lists files. Results come in an order that depends on paths alone,
// so that a broad query can stop after a page and resume. Which engine or index answered changes only the speed.
// `./text` and `./structure` are the search modes that the library registers.

export { count } from "./count-operation.ts";
export { dumpTree } from "./dump-tree-operation.ts";
export { listFiles } from "./list-files-operation.ts";
export { search } from "./search-operation.ts";
