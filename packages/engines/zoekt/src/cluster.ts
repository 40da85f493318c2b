// The servers behind one name, for the length of one call. One that fails is not asked again.
import { DowseError, groupBy, uniqueBy } from "@dowse/base";
import type { Endpoint } from "./endpoint.ts";
import { abbreviate, folderOf, type Revision } from "./paths.ts";
import * as query from "./query.ts";
import { type FileMatch, type Gap, type SearchOptions, Server, ServerFailure } from "./server.ts";
import { MARKER, type Omission, omissionOf } from "./unindexed.ts";

export interface RemoteFile extends Revision {
  /** Within its repository. */
  name: string;
  /** With its repository and commit. */
  path: string;
  /** Set if Zoekt has its name but not its content. */
  omission: Omission | undefined;
  checksum: string;
  server: Server;
}

/** Each problem is a sentence that names a server, and says why it may hold more than this. */
export interface RemoteListing {
  files: RemoteFile[];
  problems: string[];
  /** Those of the problems that say only that a server had more files than were asked for. */
  overLimit: string[];
  /** A limit on time or size was among the problems, so a narrower query may do better. */
  isCut: boolean;
}

export class Cluster {
  constructor(
    readonly endpoint: Endpoint,
    private readonly signal: AbortSignal,
    private readonly servers: Server[] = endpoint.servers.map((one) => new Server(one, endpoint.timeoutMs)),
    private readonly failures: Map<Server, string> = new Map(),
    /** By folder, the server that was seen to hold that revision. */
    private readonly homes: Map<string, Server> = new Map(),
  ) {}

  /** The same servers, for a part of the call that has a deadline of its own. */
  until(signal: AbortSignal): Cluster {
    return new Cluster(this.endpoint, signal, this.servers, this.failures, this.homes);
  }

  /** The repositories whose names pass `filter`, in the order of their servers. */
  async revisions(filter: query.Filter): Promise<{ revisions: Revision[]; problems: string[] }> {
    const problems: string[] = [];
    const found = await this.askEach(this.servers, problems, async (server) => {
      const { revisions, isWhole } = await this.revisionsOn(server, filter);
      if (!isWhole) problems.push(this.describe(server, "shards", 0));
      return revisions;
    });
    for (const { server, ...revision } of found.toReversed()) this.homes.set(folderOf(revision), server);
    return { revisions: found, problems };
  }

  /** With `within`, only the server that holds that revision is asked, if it is known. */
  async files(
    filter: query.Filter,
    options: SearchOptions & { within?: Revision | undefined },
  ): Promise<RemoteListing> {
    const home = options.within && this.homes.get(folderOf(options.within));
    const listing: RemoteListing = { files: [], problems: [], overLimit: [], isCut: false };
    const whole = `type:file case:yes ${query.and(this.allowed, query.MAIN_BRANCH, filter)}`;
    const found = await this.askEach(home ? [home] : this.servers, listing.problems, async (server) => {
      const { files, gaps } = await server.search(whole, options, this.signal);
      listing.problems.push(...gaps.map((gap) => this.describe(server, gap, options.maxFiles)));
      if (gaps.includes("limit")) listing.overLimit.push(this.describe(server, "limit", options.maxFiles));
      listing.isCut ||= gaps.some((gap) => gap !== "shards");
      return this.place(server, files);
    });
    // Servers may overlap.
    listing.files = uniqueBy(found, ({ path }) => path);
    return listing;
  }

  /** For each of these files, all of one server, its content or the reason that it cannot be had. */
  async contents(files: readonly RemoteFile[]): Promise<(Buffer | string)[]> {
    const { server } = files[0] as RemoteFile;
    const wanted = [...groupBy(files, ({ repository }) => repository)].map(([repository, own]) =>
      query.and(query.repositories([repository]), query.files(own.map(({ name }) => name))),
    );
    const whole = `type:file case:yes ${query.and(query.MAIN_BRANCH, query.or(...wanted))}`;
    const options = { maxFiles: files.length * 2, withContent: true };
    const reply = await this.ask(server, () => server.search(whole, options, this.signal));
    if (!reply) return files.map(() => `${server.url} ${this.failures.get(server)}`);
    // Going by the checksum, a file is still good if its repository has moved on and it has not changed.
    const contents = new Map(
      reply.files.map((file) => [
        `${file.Checksum} ${file.Repository}\0${file.FileName}`,
        file.Content ?? "",
      ]),
    );
    return files.map(({ checksum, repository, name }) => {
      const content = contents.get(`${checksum} ${repository}\0${name}`);
      if (content === undefined) {
        if (reply.gaps.length > 0) return `${server.url} did not send it in time`;
        return name.includes("\ufffd") ? "its name is not valid UTF-8" : "it changed on the server just now";
      }
      const bytes = Buffer.from(content, "base64");
      // Another release of Zoekt may give a reason that is not known here.
      const isSentence = bytes.length < 100 && new RegExp(`^${MARKER}.*$`).test(bytes.toString());
      return isSentence ? `Zoekt did not index it (${bytes.subarray(MARKER.length)})` : bytes;
    });
  }

  private get allowed(): query.Filter {
    return query.repositoriesMatching(this.endpoint.repositories);
  }

  private async revisionsOn(
    server: Server,
    filter: query.Filter,
  ): Promise<{ revisions: (Revision & { server: Server })[]; isWhole: boolean }> {
    const { Repos, Crashes } = await server.list(query.and(this.allowed, filter) ?? "", this.signal);
    const revisions = (Repos ?? []).map(({ Repository, IndexMetadata }) => ({
      repository: Repository.Name,
      commit: abbreviate(Repository.Branches?.[0]?.Version) ?? `t${Date.parse(IndexMetadata.IndexTime) || 0}`,
      server,
    }));
    return { revisions, isWhole: Crashes === 0 };
  }

  private async place(server: Server, matches: readonly FileMatch[]): Promise<RemoteFile[]> {
    const ownCommit = (match: FileMatch): string | undefined =>
      match.SubRepositoryPath ? undefined : abbreviate(match.Version);
    const unplaced = [
      ...new Set(matches.filter((match) => !ownCommit(match)).map((match) => match.Repository)),
    ];
    const listed =
      unplaced.length > 0 ? (await this.revisionsOn(server, query.repositories(unplaced))).revisions : [];
    const commits = new Map(listed.map(({ repository, commit }) => [repository, commit]));
    return matches.map((match) => {
      const { Repository: repository, FileName: name, Checksum: checksum } = match;
      const commit = ownCommit(match) ?? commits.get(repository);
      if (!commit) throw new ServerFailure(`dropped ${repository} during the call`);
      const path = `${folderOf({ repository, commit })}/${name}`;
      return { repository, commit, name, path, omission: omissionOf(checksum), checksum, server };
    });
  }

  /** Throws only if none of them answers. */
  private async askEach<Item>(
    servers: readonly Server[],
    problems: string[],
    request: (server: Server) => Promise<Item[]>,
  ): Promise<Item[]> {
    const answers = await Promise.all(servers.map((server) => this.ask(server, () => request(server))));
    const failed = servers
      .filter((_, index) => !answers[index])
      .map((server) => `${server.url} ${this.failures.get(server)}`);
    if (failed.length === servers.length) {
      const { name } = this.endpoint;
      const hint = `Check the server, and ${name.replace(":", ".")} in the config file.`;
      throw new DowseError("remote", `No answer from ${name}: ${failed.join("; ")}`, hint);
    }
    problems.push(...failed.map((failure) => `${failure}, so its repositories were not searched.`));
    return answers.flatMap((answer) => answer ?? []);
  }

  private async ask<Reply>(server: Server, request: () => Promise<Reply>): Promise<Reply | undefined> {
    try {
      return this.failures.has(server) ? undefined : await request();
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      this.failures.set(server, error.message);
      return undefined;
    }
  }

  private describe({ url }: Server, gap: Gap, maxFiles: number): string {
    const advice = "Narrow it with path.";
    return {
      limit: `${url} has more candidate files than maxCandidates (${maxFiles}), and the rest were left out. ${advice}`,
      time: `${url} ran out of time before it had searched everything. ${advice}`,
      shards: `${url} is still loading its index, or part of it failed, so it may hold more.`,
    }[gap];
  }
}
