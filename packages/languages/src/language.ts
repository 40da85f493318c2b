/** All that dowse knows about a language. Adding one adds no branch to any other package. */
export interface Language {
  /** The name users pass as `language`, and the one the `ast-grep` binary knows it by. */
  id: string;
  title: string;
  aliases?: readonly string[];
  /** Lower case, without the dot. */
  extensions: readonly string[];
  /** Whole file names, such as `Rakefile`. */
  fileNames?: readonly string[];
  /** The programs that run it, as a `#!` line names them, without a version number. */
  interpreters?: readonly string[];
  /** A notebook's cell as valid code, with every character that matters in its place. */
  cellAsCode?(source: string): string;
  /** Another language's extension that this one uses too, and what gives such a file away as this one's. */
  borrows?: { extension: string; telltale: RegExp };
  /** Ids of the languages that asking for this one also selects, each parsed with its own grammar. */
  dialects?: readonly string[];
  /** Ids of the languages that its `<script>` and `<style>` elements may hold. */
  embeds?: readonly string[];
  /** The language of the code between `---` lines at its top, and of a `<script>` that names none. */
  frontMatter?: string;
  /** Sticky. If it matches anywhere in a word, that word is not the name of a declaration. */
  mereMention?: RegExp;
  /** Globs for the names of its test files, such as `*_test.go`. */
  testFiles?: readonly string[];
  /** The names, less their extension, of files that stand for their folder: `index`, `__init__`. */
  folderFiles?: readonly string[];
  /** The other ways in which its code can write a symbol's name. */
  spellings?: readonly Spelling[];
  /** Words that start a module's path from the project's own tree, as Rust's `crate` does. */
  pathRoots?: readonly string[];
  /** The extensions of its files that a language server can read alone, each with the protocol's name for the language. */
  serverIds?: Readonly<Record<string, string>>;
  /** Where the module with this path may lie, the likeliest first. */
  moduleFiles?(path: string): string[];
  /** The paths of files that only repeat, with types, what the file beside them defines. */
  stubFiles?: RegExp;
  grammar?: Grammar;
  /** Documents rather than code: a structural search looks at them only when asked to. */
  prose?: boolean;
  /** Its symbols are keys rather than code, and rank as headings do. */
  data?: boolean;
  /** Settings are kept in it as often as code is, so a file such as `.env.sh` may hold secrets. */
  holdsSettings?: boolean;
  /** It has symbols and no more, so a structural search passes it over in the same way. */
  outlineOnly?: boolean;
  /** The name of its parser in Universal Ctags. Left out where dowse's own regexes do better. */
  ctags?: string;
  /** ctags starts each scope with the package's name. */
  ctagsNamesPackage?: boolean;
  /** The id of the language whose outline rules serve for it too. */
  outlinedAs?: string;
  /** Its grammar misreads so much real code that regexes find more definitions. */
  symbolsByRegex?: boolean;
  patterns?: PatternSyntax;
  /** `(a,)` is a tuple and `(a)` is not, so a rewrite must not tidy that comma away. */
  commaMakesTuple?: boolean;
  rewrites?: RewriteSyntax;
  /** For a grammar that lets wrong indentation pass: the kind of node whose statements line up, and the kinds that line up with their parent. */
  indentation?: { block: string; clauses: readonly string[] };
  /** How its tools print a place, where that is more than `path:line`. */
  frames?: readonly FrameFormat[];
}

export interface FrameFormat {
  /** With the groups `path` and `line`, and perhaps the function's `name` and the `code` on that line. */
  pattern: RegExp;
  /** The parts of `name` that are not in the source, such as the number of a closure. */
  generated?: RegExp;
  /** The folder that a name implies, where `path` is only a file's name. */
  folderOf?(name: string): string;
  outermostFirst?: boolean;
}

/** A way to name a symbol other than as it is declared, such as `<price-tag>` for `PriceTag`. */
export interface Spelling {
  /** `undefined` if a symbol of this name and kind has no such spelling. `language` is the one that declares it. */
  spell(symbol: { name: string; kind: string; language: string }): string | undefined;
  ignoreCase?: boolean;
  /** What the line must end with before it. */
  after?: RegExp;
}

/** A rewrite learns where brackets are needed by parsing its result. This is what the grammar does not tell it. */
interface RewriteSyntax {
  /** The grammar reads this node as it stands, but the language needs brackets around it. */
  needsBrackets?(node: CodeNode): boolean;
  /** This expression looks like a block, and is taken for one where a block may stand. */
  readAsBlock?(node: CodeNode): boolean;
  /** The kinds of node that can only be items of a list, though the grammar reads them elsewhere, and those lists. */
  listItems?: { kind: RegExp; listKind: RegExp };
  /** The kind of node that holds unparsed tokens, and the kinds of expression that an operator beside them could split. */
  tokenTree?: { kind: string; operatorKind: RegExp };
}

/** A node of a syntax tree. The kind of a keyword or an operator is its text. */
export interface CodeNode {
  kind: string;
  text: string;
  start: number;
  end: number;
  parent?: CodeNode | undefined;
  children: readonly CodeNode[];
}

export type Grammar =
  /** Compiled into `@ast-grep/napi`, under this name. */
  | { builtIn: string }
  /** An npm package: one of dowse's own dependencies, or with `packVersion` one that the user installs. */
  | { package: string; packVersion?: string };

/** What it takes to read a pattern as its writer meant it. */
interface PatternSyntax {
  /** What stands for a metavariable's `$` in the parser, where `$` cannot start a name. Tried in order. */
  sigils?: readonly string[];
  /**
   * Code in which a pattern is tried, with `…` where it goes; by default the pattern alone. The first in which
   * it parses as one node decides what it means. One with `when` is only for patterns that match that.
   */
  contexts?: readonly (string | { code: string; when: RegExp })[];
  /** The kind of node that takes any text, so that parsing as one proves nothing. */
  catchAllKind?: string;
  keywordsIgnoreCase?: boolean;
  /** The kind of node in which code has a line end where a pattern on one line has a semicolon. */
  statementList?: string;
  /** Patterns of which the grammar finds only some matches, and which those are. */
  blindSpot?: { when: RegExp; message: string };
  /** Global. Finds text in a pattern and its context that code may leave out. */
  optionalText?: RegExp;
  /** The kinds of a function's name with its parameters, which a macro beside it does not obscure, and of its body. */
  signature?: { kind: string; body: string };
  /** Finds the `$` of each variable of the language that looks like a metavariable. Its grammar must allow a space after it. */
  ownVariables?: RegExp;
  /** Global. Finds the name of each `$$$NAME` that stands where the grammar can read only `$$$`. */
  unreadableListNames?: RegExp;
}
