import type { Chain, FileFacts, SymbolFact } from "@dowse/engine";

/** How names reach across files. The default is one global namespace, as in C. */
export interface Resolution {
  /** Languages of one family can use each other's symbols. Default: the language's id. */
  family?: string;
  /**
   * Which other files' top-level names a file sees with no import: none, those in its folder that declare the
   * same namespace, those anywhere that do, or all.
   */
  sees?: "nothing" | "folder" | "namespace" | "everything";
  /** A signature that keeps a top-level symbol to its own file. */
  filePrivate?: RegExp;
  /** Text that makes a file a module, which keeps to itself the top-level names that it does not export. */
  moduleMark?: RegExp;
  /** The names that every file has with no import. */
  builtIns?: string;
  /** Text with which a file takes in the code of another, so that each sees the other's names. */
  pastesFile?: RegExp;
  /** Names that no file outside their own folder can use. */
  folderPrivate?: RegExp;
  /** The import through which a file reaches another language, whose members go by no such rule. */
  foreignModule?: string;
  /** Paths of files that are pasted into others, as headers are, and so keep nothing private. */
  sharedFiles?: RegExp;

  /** A field of a type that is declared in a function cannot be named outside that function. */
  localFieldsStayLocal?: boolean;
  /** `a.f` never means a top-level `f`, whatever `a` is. */
  membersAreDistinct?: boolean;
  /** Without `implicitSelf`: whether a bare name in `scope` can mean this member of a type around it. */
  isInScope?(
    member: SymbolFact,
    type: SymbolFact,
    scope: SymbolFact,
    file: { symbols: readonly SymbolFact[] },
  ): boolean;
  /** Members can be added to a type in any file. */
  openTypes?: boolean;
  /**
   * A module path is a chain of members, and can be written in code with no import.
   * A `relative` one can start at any name in scope.
   */
  qualifiedNames?: "absolute" | "relative";
  /** Words that start a path and that no declaration can hide. */
  pathRoots?: readonly string[] | undefined;
  /** Kinds of symbol that are known throughout the file though written inside a type, as C's enumerators are. */
  unscopedKinds?: readonly string[];
  /** A bare name in a method can mean a member of its type. */
  implicitSelf?: boolean;
  /** A type satisfies an interface by having its methods, without saying so. With `all`, classes are compared so too. */
  structural?: "interfaces" | "all";
  /** The type that every other descends from without saying so. */
  rootType?: string;
  /** Methods of one name in one type are different symbols, told apart by their arguments. */
  overloads?: boolean;
  /** Whatever a module imports, others can import from it. */
  importsAreExported?: boolean;
  /** Only symbols marked as exported can be imported. */
  explicitExports?: boolean;
  /** The key of a literal can be an ordinary expression, as in a Go map. */
  keysAreValues?: boolean;
  /** The name of the method that calling a type runs. */
  constructorName?: string;
  /** The member of an instance that is its type. */
  typeMember?: string;
  /** The method that calling an instance runs. Without one, it is the type that is called, as `cls()` does. */
  callMethod?: string;
  /** The member of a type that makes an instance, as in `Cart.new`. */
  instantiator?: string;
  /** Methods of built-in collections and wrappers that give an element, or the same elements again. */
  elementMethods?: string;
  sameMethods?: string;
  /** The methods of a slice, where an index may give one. */
  sliceMethods?: string;
  /** Those that pair each element with its number, which comes first. */
  numberingMethods?: string;
  /** Those whose callback takes an element first. */
  visitingMethods?: string;
  modules?: ModuleSystem;
  /** Matches a file that looks a member up by a name that it computes. */
  computedMember?: RegExp;
  /** Members that the language's libraries use on any object that has them. */
  duckTyped?: string;
  /** Whether an argument that is given by name may set a field of the class with this text. Default: it may. */
  setsFieldsFromArguments?(text: string, outsideBases: readonly string[]): boolean;
  /** Names of members that no subtype can override. */
  privateNames?: RegExp;
  /** Whether `this` inside this member is that of the code around it. */
  keepsOuterThis?(member: SymbolFact, parent: SymbolFact | undefined): boolean;
  /** Text that is the same for two methods if they take and give the same types. */
  methodType?(name: string, signature: string): string;
  /**
   * The type that a function declares for a parameter of a callback: in `on(name: string, listen: (event: Event) => void)`,
   * parameter 0 of argument 1 is an `Event`. `alias` is a function type that must be asked instead, with no `argument`.
   */
  callbackParameter?(
    text: string,
    symbol: SymbolFact,
    argument: number | undefined,
    parameter: number,
  ): { chain: Chain } | { alias: Chain } | undefined;
  /** The name of a parameter that is written so, in a language whose arguments can be given by name. */
  parameterName?(parameter: string): string | undefined;
  /** The name of the type to which a function adds a method from outside, or `*` for any type. */
  extendedType?(symbol: SymbolFact): string | undefined;
  /** The class through which another language reaches the top-level symbols of a file. */
  fileClass?(path: string, text: string): string;
  /** What indexing a value of this type gives, as a chain read inside the type, if it has no `indexMethod`. */
  elementOf?(type: SymbolFact): Chain | undefined;
  /** The type inside an iterator that says what it gives. What the iterator does not declare, it has as a collection would. */
  itemType?: string;
  /** The method that indexing an instance runs. */
  indexMethod?: string;
  /** The method that a loop over an instance runs. */
  loopMethod?: string;
  /** The methods of a built-in mapping that give its keys, its values, pairs of both, or one value; and what a loop gives. */
  mappingMethods?: { keys: string; values: string; pairs: string; value?: string; loop: "keys" | "pairs" };
  /** Methods that give a value of the type that they are called on, where a macro or a library declares them. */
  selfMethods?: string;
  /** The method whose callback takes what a promise gives. */
  awaitingMethod?: string;
  /** Whether calling this, from outside the project, is sure to give a value that is not the project's. */
  returnsOutsideValue?(callee: { name: string; owner: string | undefined }): boolean;
  /** The paths of modules where such a value may still hold the project's, with nothing written to say so. */
  infersTypeArguments?: RegExp;
  /** A generic type may pass on the members of what it wraps, as a smart pointer does. */
  wrappersForward?: boolean;
  /** Where that holds for only a few types, their names. */
  forwardingTypes?: string;
  /** If a type has this `method`, a member that has `written` before it may belong to what the type points to. */
  dereference?: { method: string; written: RegExp };
  /** If the value of a class's variable has this method, reading the variable gives something else. */
  descriptorMethod?: string;
  /** Tested on a function's decorators: a call may give something other than what the function returns. */
  changesResult?: RegExp;
  /** Any object can be given fields, so those of a library's may hold the project's values. So may those of these globals. */
  openObjects?: { globals?: string };
  /** Text before a function's name that makes it a macro. */
  makesMacro?: RegExp;
  /** Namespaces that belong to the standard library. */
  outsideNamespaces?: readonly string[];
  /** How many arguments a parameter that is written so can take, if not just one. */
  arityOf?(parameter: string): "optional" | "any" | "none" | undefined;
  /** Tests may lie beside the code, in a module of this `name`. A file that holds one matches `declaration`. */
  testModules?: { name: RegExp; declaration: RegExp };
  /** The signature of a type that only announces the one of its name. */
  forwardDeclaration?: RegExp;
  /** A field and a method may share a name, and only the method is ever called. */
  fieldsAreNotCalled?: boolean;
  /** The signature of a field that a `case` can name. Any other name there is a variant of the enum that is switched on. */
  caseConstant?: RegExp;
  /** A struct has a field for each type that it embeds, named after that type. */
  embedsAsField?: boolean;
  /** Declarations of one name in different files are one symbol if this gives them the same key. */
  mergeKey?(symbol: SymbolFact, path: string, file: FileFacts): string | undefined;
  rename?: RenameRules;
}

/** What a name is tied to, apart from the references that dowse can follow. */
export interface RenameRules {
  /** The signature of a function that specialises a template of its name. Which one takes a compiler to tell. */
  specialisation?: RegExp;
  /** Paths of files in other languages, or in none that dowse knows, that can name this language's symbols. */
  usedFrom?: RegExp;
  /** A top-level type and the file that bears its name must keep one name. */
  typeNamesFile?: boolean;
  /**
   * A `declaration` of a module with no body, whose group is the name, finds its file by that name unless its head has `ownPath`.
   * A file or folder with a `reserved` name means something to the build.
   */
  moduleFiles?: { declaration: RegExp; ownPath: RegExp; reserved: RegExp };
  /** Tested on a declaration's head, from its decorators to its body: it says that it overrides something. */
  overrides?: RegExp;
  /** Tested likewise: a parameter of its name asks for it, as with a pytest fixture. */
  injected?: RegExp;
  /** Tested on a signature: the language, or a tool that runs the code, calls it by this name. */
  calledByName?: RegExp;
  /** Tested on the signatures of a member's owner and of the member, each on a line: syntax may use it unnamed. */
  usedImplicitly?: RegExp;
  /** The members of well-known types from outside the project, separated by spaces. */
  outsideTypes?: Readonly<Record<string, string>>;
  /** The signatures of well-known interfaces, which a type implements by having those methods. */
  outsideInterfaces?: Readonly<Record<string, readonly string[]>>;
  /** The paths of the standard library's modules. Where it is not installed, `outsideInterfaces` stands in for it. */
  standardModules?: RegExp;
  /** Why a call, with this text on its line around the name, would mean something else under the new name. */
  changesMeaning?(
    call: { path: string; before: string; after: string },
    name: string,
    newName: string,
  ): Refusal | undefined;
  /** The outside type that makes a class a contract, which others fit by their shape. */
  protocolBase?: string;
  /** The outside type whose heirs' members are named by strings. */
  stringKeyedBase?: string;
  /** The first and last lines of each stretch of a file that has `name` in some builds, and not in others. */
  conditionalLines?(text: string, name: string): [first: number, last: number][];
  /** The types that a file's text says `type` fits, where no declaration says so. */
  assertedTypes?(text: string, type: string): string[];
}

interface Refusal {
  message: string;
  hint: string;
}

/** The files of a project, by paths relative to its root. Nothing outside it can be seen. */
export interface ProjectFiles {
  /** The name of the root folder. */
  readonly rootName: string;
  isFile(path: string): boolean;
  read(path: string): string | undefined;
  /** The paths of the files directly in a folder. */
  filesIn(folder: string): readonly string[];
  /** Every file that is not ignored, in result order. Listing them takes time, so ask last. */
  paths(): readonly string[];
}

/** The files that make up a module. It is `inside` these nested symbols of theirs, if any. */
export interface ModuleLocation {
  files: readonly string[];
  inside?: readonly string[];
  /** The namespace that its files declare, where that rather than their place makes them part of it. */
  name?: string;
  /** Where its submodules lie. */
  folder?: string;
}

/** "external" is known to be no part of the project; `undefined` could not be found, and may be. */
export type ModuleAnswer = ModuleLocation | "external" | undefined;

export interface ModuleFinder {
  /** `inside` names the modules written inline that enclose the import. */
  find(module: string, from: string, inside: readonly string[]): ModuleAnswer;
  /** The module that is reached as a member of another, as a Python package's are. */
  child?(parent: ModuleLocation, name: string): ModuleLocation | undefined;
  /** Where the files of its children lie, if that follows from its own name. */
  folderOf?(module: ModuleLocation): string;
  /** What an import that gives no name of its own binds. */
  nameOf?(module: string, from: string): string;
  /** The only files of a module that can declare `name`. */
  filesFor?(module: ModuleLocation, name: string): string[];
  /** Texts of which a file that imports the one at `path` holds at least one. */
  spellings?(path: string): string[];
}

/** Called once for each query, so a finder may remember what it has read. */
export type ModuleSystem = (project: ProjectFiles) => ModuleFinder;
