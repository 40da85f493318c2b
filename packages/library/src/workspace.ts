import { DowseError } from "@dowse/base";
import {
  Access,
  Budget,
  DiskFiles,
  Idleness,
  type Meaning,
  type NameAt,
  type NameResolver,
  type Operation,
  Report,
  type Request,
  type RequestOptions,
  type Rights,
  type SearchModes,
  Store,
  type StoreOptions,
} from "@dowse/core";
import { BackgroundFill } from "@dowse/indexing";
import type { Origin } from "@dowse/references";

const MAX_MODULES = 20;

const references = () => import("@dowse/references");

const NAME_RESOLVER: NameResolver = {
  async meaningOf(request, at) {
    const found = await (await references()).findDefinition(request, at);
    return Array.isArray(found) ? inDependency(request, at, found) : { request, ...found };
  },
  moduleOf: installedModule,
  importOf: async (request, name, filters) => (await references()).findImport(request, name, filters),
  unusedAmong: async (request, path, symbols) => (await references()).findUnused(request, path, symbols),
};

const text: SearchModes["text"] = async (query, request) =>
  (await import("@dowse/search/text")).textStrategy(query, request);

const structure: SearchModes["ast"] = async (query, request) =>
  (await import("@dowse/search/structure")).structureStrategy(query, request);

const SEARCH_MODES: SearchModes = {
  regex: text,
  text,
  ast: structure,
  ast_rule: structure,
  hybrid: structure,
  ranked: async (query, request) => (await import("@dowse/ask/search")).rankedStrategy(query, request),
  symbol: async (query, request) => (await import("@dowse/symbols/search")).symbolStrategy(query, request),
};

export interface WorkspaceOptions extends Rights, StoreOptions {
  /** Paths are relative to the first. */
  roots: readonly [string, ...string[]];
  /** Nobody chose the root, so an answer that finds nothing says where it looked. */
  rootIsGuessed?: boolean | undefined;
}

/** Each has its own index and watcher. */
const MAX_WORKTREES = 4;

/** What a front end holds: one caller's access, and the store that answers it. */
export class Workspace {
  readonly access: Access;
  readonly store: Store;
  /** By root, the last used last. */
  private readonly worktrees = new Map<string, Store>();

  /** With `shared`, it uses that store, and leaves it open for its other callers. */
  constructor(
    readonly options: WorkspaceOptions,
    private readonly shared?: Store,
  ) {
    this.access = new Access(options.roots, options);
    this.store = shared ?? new Store(this.access.sources.map(({ root }) => root) as [string], options);
  }

  /** The same roots, with paths relative to a folder in them. */
  from(folder: string): Workspace {
    const { source, path, isFile } = this.access.locate(folder);
    if (isFile) throw new DowseError("bad_path", `The root ${folder} is a file`, "Give a file as path.");
    return new Workspace({ ...this.options, base: source.absolute(path) }, this.store);
  }

  /** The same rights in another tree, and none in this one. */
  inWorktree(root: string): Workspace {
    this.access.needsCaller();
    // The store knows of these roots too, so that it takes no program from them.
    const store = this.worktrees.get(root) ?? new Store([root, ...this.store.roots], this.options);
    this.worktrees.delete(root);
    this.worktrees.set(root, store);
    for (const [old, oldStore] of [...this.worktrees].slice(0, -MAX_WORKTREES)) {
      this.worktrees.delete(old);
      void closeWhenIdle(oldStore);
    }
    return new Workspace({ ...this.options, roots: [root] }, store);
  }

  /** Its own and its worktrees'. */
  get stores(): Store[] {
    return [this.store, ...this.worktrees.values()];
  }

  request(operation: string, signal: AbortSignal, options: RequestOptions = {}): Request {
    return {
      operation,
      signal,
      options,
      access: this.access,
      store: this.store,
      files: new DiskFiles(),
      searchModes: SEARCH_MODES,
      resolver: NAME_RESOLVER,
      report: new Report(options.explain),
      budget: Budget.UNLIMITED,
      progress: (message, done, total) => options.onProgress?.({ message, done, total }),
    };
  }

  /** Closes it once the calls that are running have ended. */
  async retire(): Promise<void> {
    await Promise.all(this.ownStores().map(closeWhenIdle));
  }

  async close(): Promise<void> {
    await Promise.all(this.ownStores().map((store) => store.close()));
  }

  private ownStores(): Store[] {
    return this.stores.filter((store) => store !== this.shared);
  }
}

async function closeWhenIdle(store: Store): Promise<void> {
  await store.open(Idleness).untilQuiet();
  await store.close();
}

// The feature behind each `type` of search. Each is loaded when it is first used.

// Joins the resolver, which stops at the edge of a project, to the targets, which know what lies beyond it.

async function installedModule(
  request: Request,
  specifier: string,
  importer: string,
): Promise<(Meaning & { modulesBelow: readonly string[] }) | undefined> {
  const { access, store, signal } = request;
  access.needsCaller();
  const { locateImport } = await import("@dowse/targets");
  const module = await locateImport(specifier, importer, { host: store.host, roots: access, signal });
  if (!module) return undefined;
  const { target, path, modulesBelow } = module;
  return {
    request: { ...request, access: access.within({ ...target, isPackage: true }) },
    path,
    modulesBelow,
  };
}

async function inDependency(request: Request, at: NameAt, origins: readonly Origin[]): Promise<Meaning> {
  let hint =
    "No installed copy of it was found. Install it, or name its package as a target, such as npm:NAME or pypi:NAME.";
  // A dependency may in turn have the name from another.
  const pending = [...origins];
  for (const [tried, { specifier, importer, steps }] of pending.entries()) {
    if (tried === MAX_MODULES) break;
    const module = await installedModule(request, specifier, importer);
    if (!module) continue;
    const { request: inside, path, modulesBelow } = module;
    const found = await (await references()).findExport(inside, path, [
      ...modulesBelow.map((name) => `.${name}`),
      ...steps,
    ]);
    if (!Array.isArray(found)) return { request: inside, ...found };
    pending.push(...found);
    hint = `That is ${path} in the target ${inside.access.target?.name}, where the trail ends. Try find_symbols (dowse symbols) with that target.`;
  }
  const modules = [...new Set(origins.map(({ module }) => module))].join(" or ");
  throw new DowseError("not_found", `${at.name} at ${at.path}:${at.line} comes from ${modules}`, hint);
}

// What a process needs in order to answer for others.

/** Whether it may run outside its caller's process. Its arguments can still say no: see `Access.needsCaller`. */
export function isShareable({ effect, toolset }: Operation): boolean {
  return effect === "read" && (toolset === "code" || toolset === "admin");
}

/** Begins the indexing that the first call would begin, with this workspace's rights. */
export function warmUp(workspace: Workspace): void {
  const { store, access } = workspace;
  store.open(BackgroundFill).start((signal) => workspace.request("background", signal));
  void import("@dowse/core/planner").then(({ TextIndexes }) => {
    for (const source of access.sources) store.open(TextIndexes).of(source).start();
  });
}
