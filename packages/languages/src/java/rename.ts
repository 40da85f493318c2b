import type { RenameRules } from "../resolution.ts";

const THROWABLE = "getMessage getLocalizedMessage getCause fillInStackTrace printStackTrace";

/** For every language of the JVM. */
export const jvmRename: RenameRules = {
  usedFrom:
    /\.(groovy|gradle|clj|jsp|aj|fxml|pro)$|(?:^|\/)(?:AndroidManifest|web|beans)\.xml$|META-INF\/services\//,
  calledByName:
    /\b(?:String toString|int hashCode|Object (?:clone|readResolve|writeReplace)|void finalize)\(\)|\bboolean equals\((?:final )?Object\b|\bstatic void main\(|\b(?:read|write)Object\((?:final )?Object\w+Stream|\bserialVersionUID\b/,
  // `@Tag("x")` sets `value`.
  usedImplicitly: /@interface\b.*\n.* value\(\)/,
  outsideTypes: {
    Object: "",
    Serializable: "",
    Cloneable: "clone",
    Runnable: "run",
    Callable: "call",
    Thread: "run start interrupt",
    Comparable: "compareTo",
    Comparator: "compare reversed",
    Iterable: "iterator forEach spliterator",
    Iterator: "hasNext next remove forEachRemaining",
    AutoCloseable: "close",
    Closeable: "close",
    Appendable: "append",
    Supplier: "get",
    Consumer: "accept andThen",
    Function: "apply andThen compose",
    Predicate: "test and or negate",
    Exception: THROWABLE,
    RuntimeException: THROWABLE,
    IllegalArgumentException: THROWABLE,
    IOException: THROWABLE,
  },
};
