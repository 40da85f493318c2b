import type { Stamp } from "@dowse/sources";

export type WatchMode = "events" | "marker" | "stamps";

/** `name` is the entry that changed. It is `""` if only the list of entries may have, and `null` if anything may have. */
export type OnChange = (name: string | null) => void;

export interface StampedFile {
  readonly path: string;
  readonly stamp: Stamp | undefined;
}

/** What a monitor must vouch for. */
export interface CatchUp<File extends StampedFile = StampedFile> {
  /** Relative to the root; `""` for all of it. */
  folder: string;
  /** By `performance.now()`. Later writes may be missed. */
  since: number;
  /** For a monitor that hears no events: the tree's files, and how to have one looked at again. */
  tree: { readonly files: readonly File[]; verify(file: File): void };
}

/** One way of learning what has changed in a tree. It throws, with the reason, as soon as it cannot vouch for that. */
export interface Monitor {
  readonly mode: WatchMode;
  /** Rises whenever changes may have gone unreported. */
  readonly losses: number;
  /** Called before a folder is read, with its path from the root. Returns what ends the watch. */
  watch(folder: string, onChange: OnChange): () => void;
  /** The freshness barrier: resolves once every write that had finished has been reported. */
  catchUp<File extends StampedFile>(scope: CatchUp<File>): Promise<void>;
  close(): void;
}
