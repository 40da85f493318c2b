import { DowseError } from "@dowse/base";
import type { Request } from "@dowse/core";
import { TypeCheckers } from "@dowse/core/planner";
import type { TypeFault } from "@dowse/engine";
import type { Source } from "@dowse/sources";
import type { Text } from "@dowse/symbols";
import type { Committed } from "./committed.ts";

export interface TypeErrors {
  file: Text;
  engine: string;
  faults: TypeFault[];
  /** Absent if the file is new, or its errors at HEAD are not known. */
  atHead?: { text: string; faults: TypeFault[] } | undefined;
}

const STRING = /"(?:\\.|[^"\\])*"/g;

/** The part of a check that needs a language server. */
export class TypeCheck {
  private readonly checkers: TypeCheckers;

  constructor(
    private readonly request: Request,
    source: Source,
    private readonly git: Committed | DowseError,
  ) {
    this.checkers = new TypeCheckers(request, source, "some types were not checked");
  }

  covers({ path }: Text): boolean {
    return this.checkers.mayRead(path);
  }

  /** An entry for each file that a language server got to. */
  async errorsIn(files: readonly Text[]): Promise<TypeErrors[]> {
    const now = await this.check(files, []);
    const old = await this.atHead(now.filter(({ faults }) => faults.length > 0).map(({ file }) => file.path));
    return now.map((one) => ({ ...one, atHead: old.get(one.file.path) }));
  }

  /** An edit to one file can break another, so every changed file is put back. */
  private async atHead(paths: readonly string[]): Promise<Map<string, TypeErrors["atHead"]>> {
    const { git, checkers } = this;
    if (paths.length === 0 || git instanceof DowseError) return new Map();
    // Not every server can import a file that is not on disk, and the error that follows would pass for an old one.
    if ((await git.vacated()).some((path) => checkers.mayRead(path))) return new Map();
    const changed = (await git.changed()).filter((path) => checkers.mayRead(path));
    const texts = await git.textsAtHead([...new Set([...paths, ...changed])]);
    const checked = await this.check(
      texts.filter(({ path }) => paths.includes(path)),
      texts.filter(({ path }) => changed.includes(path)),
    );
    return new Map(checked.map(({ file: { path, text }, faults }) => [path, { text, faults }]));
  }

  private async check(files: readonly Text[], unsaved: readonly Text[]): Promise<TypeErrors[]> {
    const answers = await this.checkers.ask(
      files,
      () => unsaved,
      (engine, job) => engine.checkTypes?.(job),
    );
    return files.flatMap((file) => {
      const found = answers.get(file.path);
      if (!found) return [];
      const faults = found.answer.map((fault) => ({ ...fault, message: this.shown(fault.message, file) }));
      return { file, engine: found.engine, faults };
    });
  }

  /** A type can be a string from any file that this one imports, secret or not. */
  private shown(message: string, { text }: Text): string {
    const [firstLine = ""] = message.split("\n");
    if (this.request.access.allowSecrets) return firstLine;
    return firstLine.replace(STRING, (quoted) => (text.includes(quoted.slice(1, -1)) ? quoted : '"…"'));
  }
}
