// A language server as an engine. It promises answers that agree with the disk, and no answer rather than a guess. It
// hides the protocol, and when a server is started, told of changes, started anew and ended.

import { findProgram, type Host, programsOnPath, repositoryAround, run, runFailure } from "@dowse/base";
import type {
  Declined,
  DefinitionSite,
  DefinitionsRequest,
  Engine,
  FileText,
  Position,
  Probe,
  Scan,
  TypeFault,
  TypesRequest,
} from "@dowse/engine";
import { columnAt, offsetOfColumn } from "@dowse/sources";
import { LspConnection } from "./connection.ts";
import { readDiskState } from "./disk-state.ts";
import type { ServerSpec } from "./server.ts";
import { type ServerQuestion, Session } from "./session.ts";

const VERSION_TIMEOUT_MS = 10_000;

export class LanguageServer implements Engine {
  private program = "";
  private readonly sessions = new Map<string, Session>();

  constructor(
    readonly name: string,
    private readonly reads: (path: string) => boolean,
    private readonly server: ServerSpec,
    private readonly host: Host,
  ) {}

  async probe(): Promise<Probe> {
    const { name, server, host } = this;
    const { variable, program, needs } = server;
    const install = `Run \`dowse engines install ${name}\`.`;
    const found = await findProgram(
      { variable, names: [program], examine: (path) => examine(server, path) },
      host,
    );
    if (!found.available) return { ...found, install };
    if (needs && programsOnPath(needs, host).length === 0)
      return { available: false, reason: `it needs ${needs}, which is not on PATH`, install };
    this.program = found.path;
    return { available: true, version: found.version, path: found.path };
  }

  async findDefinitions(request: DefinitionsRequest): Promise<Scan<DefinitionSite[][]> | Declined> {
    const { root, files } = request;
    const { guessesAfterErrors, isConfigured } = this.server;
    const askable = files.filter(({ path }) => !guessesAfterErrors || isConfigured(root, path));
    return this.ask(
      { ...request, files: askable },
      {
        keyOf: ({ positions }) => JSON.stringify(positions),
        async answer(connection, path, { text, positions }) {
          if (guessesAfterErrors && (await connection.errorsIn(path)).length > 0) return [];
          const lines = text.split("\n");
          const pointOf = ({ line, column }: Position) => ({
            line: line - 1,
            character: offsetOfColumn(lines[line - 1] ?? "", column),
          });
          return Promise.all(positions.map((one) => connection.definitionsAt(path, pointOf(one))));
        },
      },
    );
  }

  async checkTypes(request: TypesRequest): Promise<Scan<TypeFault[]> | Declined> {
    const { isConfigured, includeLine } = this.server;
    const files = request.files.filter(({ path }) => isConfigured(request.root, path));
    return this.ask(
      { ...request, files },
      {
        keyOf: () => "errors",
        async answer(connection, path, { text }) {
          const lines = text.split("\n");
          const faults = (await connection.errorsIn(path)).map(({ range: { start }, message }) => {
            const line = lines[start.line] ?? "";
            return {
              line: start.line + 1,
              column: columnAt(line, 0, start.character),
              message: includeLine?.test(line) ? "This file is missing or has errors" : message,
            };
          });
          return faults.sort((a, b) => a.line - b.line || a.column - b.column);
        },
      },
    );
  }

  close(): void {
    for (const session of this.sessions.values()) session.end();
  }

  private async ask<One extends FileText, Answer>(
    request: TypesRequest<One>,
    question: ServerQuestion<One, Answer>,
  ): Promise<Scan<Answer> | Declined> {
    const { root, files } = request;
    const { server, reads, host } = this;
    if (files.length === 0) return { declined: "the project does not say how these files are built" };
    const unsaved = request.unsaved.filter(({ path }) => reads(path));
    if (unsaved.length > server.maxOpenFiles) return { declined: "too many files differ from those on disk" };
    const tops = [repositoryAround(root) ?? root, host.env.VIRTUAL_ENV ?? []].flat();
    const session =
      this.sessions.get(root) ??
      new Session(
        () => new LspConnection(server, this.program, root, host),
        (signal) => readDiskState(tops, { isSource: reads, settings: server.settingsFiles }, signal),
      );
    this.sessions.set(root, session);
    return { results: await session.ask({ ...request, unsaved }, question), skipped: [] };
  }
}

async function examine(
  { program, env, version: spec }: ServerSpec,
  path: string,
): Promise<{ version: string }> {
  const { args, banner, leastMajor = 0 } = spec;
  const result = await run(path, args, { timeoutMs: VERSION_TIMEOUT_MS, env });
  if (result.exitCode !== 0) throw runFailure("it", result);
  const version = banner.exec(result.stdout.toString())?.[1];
  if (!version) throw new Error(`it is not the ${program} that has a language server`);
  if (Number.parseInt(version, 10) < leastMajor)
    throw new Error(`it is version ${version}, and ${leastMajor} or later is needed`);
  return { version };
}
