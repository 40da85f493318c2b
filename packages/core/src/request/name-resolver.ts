import { DowseError } from "@dowse/base";
import type { Filters } from "../schema/fields.ts";
import type { Request } from "./request.ts";

/** A name where it stands in a file. */
export interface NameAt {
  path: string;
  line: number;
  column?: number | undefined;
  name: string;
}

/** A symbol or, with none, a module. */
export interface Meaning {
  /** The request that can read `path`: another one, confined to a target, if the name leads into a dependency. */
  request: Request;
  /** As shown. */
  path: string;
  /** Its id, without the path. */
  symbol?: string | undefined;
}

/** A name was followed out of the project. `invoke` then answers from the target, if the question can be asked there. */
export class OutsideProject extends DowseError {
  constructor(
    /** As it was given, without its place. */
    readonly symbolName: string,
    readonly id: string,
    readonly target: string,
  ) {
    super(
      "refused",
      `${symbolName} is not the project's: it is ${id} in ${target}`,
      `To read or search it, pass that id with target ${target}. Only the project is edited, diffed or traced: find_references lists its uses of the symbol, and replace with usesOf rewrites them.`,
    );
  }
}

/** A symbol of a file. `path` is as shown, and `line` is where its declaration starts. */
export interface SymbolAt {
  path: string;
  name: string;
  line: number;
}

export interface Unused<At> {
  at: At;
  usedBy: "nothing" | "tests";
  /** Other projects may use it. */
  exported: boolean;
}

/** Follows imports and types for the features that lie below the one that knows how. The library supplies it. */
export interface NameResolver {
  /** Throws if the name is not there, or if what it means cannot be told. */
  meaningOf(request: Request, at: NameAt): Promise<Meaning>;
  /** The installed module that an import leads to. `importer` is the absolute path of the file that has the import. */
  moduleOf(request: Request, specifier: string, importer: string): Promise<Meaning | undefined>;
  /** A place where the project takes this name from a dependency. */
  importOf(
    request: Request,
    name: string,
    filters: Filters,
  ): Promise<(NameAt & { module: string }) | undefined>;
  /** Those of these symbols, which lie in `path`, that the project's production code does not use. */
  unusedAmong<At extends SymbolAt>(
    request: Request,
    path: string | undefined,
    symbols: readonly At[],
  ): Promise<Unused<At>[]>;
}
