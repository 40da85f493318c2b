import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { DowseError, messageOf } from "@dowse/base";
import type { Entry, ZipFile } from "yauzl";
import type { TreeWriter } from "./tree-writer.ts";

/** An entry's path in the target, or undefined to leave it out. */
type Placing = (path: string) => string | undefined;

const FILE_TYPE = 0o170000;
const LINK = 0o120000;

export async function unpackTar(
  archive: string,
  place: Placing,
  writer: TreeWriter,
  signal: AbortSignal,
): Promise<void> {
  const { Parser } = await import("tar");
  const input = createReadStream(archive, { signal });
  await new Promise<void>((resolve, reject) => {
    const parser = new Parser({ strict: true });
    const guarded = (step: () => void): void => {
      try {
        if (!input.errored) step();
      } catch (error) {
        input.destroy(error as Error);
        reject(error);
      }
    };
    parser.on("entry", (entry: import("tar").ReadEntry) =>
      guarded(() => {
        writer.checkPath(entry.path);
        const path = place(entry.path);
        // A hard link names its file from the top of the archive.
        if (entry.linkpath) writer.checkLink(entry.type === "Link" ? "" : (path ?? ""), entry.linkpath);
        writer.reserve(entry.path, entry.size);
        if (!path || !entry.type.endsWith("File")) return void entry.resume();
        const chunks: Buffer[] = [];
        entry.on("end", () => guarded(() => writer.write(path, Buffer.concat(chunks))));
        entry.on("data", (chunk) => chunks.push(chunk));
      }),
    );
    parser.on("error", reject).on("end", resolve);
    input.on("error", reject).pipe(parser as unknown as NodeJS.WritableStream);
  })
    .catch((error: unknown) => {
      signal.throwIfAborted();
      throw damaged(error);
    })
    .finally(() => input.destroy());
}

export async function unpackZip(
  archive: string,
  place: Placing,
  writer: TreeWriter,
  signal: AbortSignal,
): Promise<void> {
  const { openPromise } = (await import("yauzl")).default;
  let zip: ZipFile | undefined;
  try {
    // Undecoded, so that the writer is the one judge of names.
    zip = await openPromise(archive, { autoClose: false, decodeStrings: false });
    const files: Entry[] = [];
    for await (const entry of zip.eachEntry()) {
      const name = String(entry.fileName);
      if (name.endsWith("/")) continue;
      writer.checkPath(name);
      // yauzl fails an entry that holds more than it declares.
      writer.reserve(name, entry.uncompressedSize);
      files.push(entry);
    }
    for (const entry of files) {
      signal.throwIfAborted();
      const path = place(String(entry.fileName));
      if (!path) continue;
      const content = await buffer(await zip.openReadStreamPromise(entry));
      if (((entry.externalFileAttributes >>> 16) & FILE_TYPE) === LINK)
        writer.checkLink(path, String(content));
      else writer.write(path, content);
    }
  } catch (error) {
    throw damaged(error);
  } finally {
    zip?.close();
  }
}

function damaged(error: unknown): unknown {
  if (error instanceof DowseError || (error instanceof Error && "syscall" in error)) return error;
  const hint = "Try again; if it stays damaged, clear the client's own cache.";
  return new DowseError("remote", `The archive is damaged: ${messageOf(error)}`, hint);
}
