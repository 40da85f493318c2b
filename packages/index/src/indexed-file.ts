import { isNotebook, languageOfPath } from "@dowse/languages";
import {
  decode,
  formOf,
  type Intent,
  isSecretPath,
  isSettled,
  readListedFile,
  type SourceFile,
  type Stamp,
  sourceFile,
  stampOf,
  type TextForm,
  type Tier,
  textView,
  withLineFeeds,
} from "@dowse/sources";
import { type GramTable, type Placed, unplaced } from "./gram-table.ts";
import { gramsOf } from "./grams.ts";

/** What reading a file taught us. It holds for as long as the file keeps that stamp. */
export interface FileReading {
  stamp: Stamp;
  size: number;
  form: TextForm | undefined;
  /** Without them, the file passes every test. */
  grams: Placed | undefined;
}

/** Reading a larger file would hold up queries for too long, so it is always searched instead. */
const MAX_FILTERED_BYTES = 32 * 2 ** 20;
const NO_GRAMS = unplaced(new Int32Array(1));

export class IndexedFile implements SourceFile {
  readonly intent: Intent;
  readonly tier: Tier;
  readonly isSecret: boolean;
  stamp: Stamp | undefined = undefined;
  size: number | undefined = undefined;
  form: TextForm | undefined = undefined;
  readonly slot: number;
  /** The length of the path up to the end of its last hidden name; 0 if none is hidden. */
  hiddenUpTo = 0;
  removed = false;

  constructor(
    readonly path: string,
    private readonly table: GramTable,
  ) {
    this.slot = table.claim();
    const { intent, tier } = sourceFile(path);
    this.intent = intent;
    this.tier = tier;
    this.isSecret = isSecretPath(path);
  }

  adopt(reading: FileReading | undefined): void {
    this.stamp = reading?.stamp;
    this.size = reading?.size;
    this.form = reading?.form;
    this.table.set(this.slot, reading?.grams);
  }

  get grams(): Placed | undefined {
    return this.table.get(this.slot);
  }

  /** "too fresh" means that it was written so recently that another write could leave its stamp as it is. */
  read(root: string): { links: number } | "too fresh" | "failed" {
    const now = Date.now();
    const file = readListedFile(`${root}/${this.path}`, MAX_FILTERED_BYTES, { borrow: true });
    if (!("stats" in file)) return "failed";
    if (!isSettled(file.stats, now)) return "too fresh";
    const content = "bytes" in file ? inspect(this.path, file.bytes) : { form: undefined, grams: undefined };
    this.adopt({ stamp: stampOf(file.stats), size: file.stats.size, ...content });
    return { links: file.stats.nlink };
  }
}

function inspect(path: string, bytes: Buffer): Pick<FileReading, "form" | "grams"> {
  const form = formOf(bytes);
  // A query names a source file that it passes over as binary, so such a file must get through the filter.
  if (form === "binary" && !languageOfPath(path)) return { form, grams: NO_GRAMS };
  const isAsSaved = form === "plain" && !isNotebook(path);
  const text = isAsSaved ? bytes : Buffer.from(textView(path, withLineFeeds(decode(bytes))));
  return { form, grams: unplaced(gramsOf(text)) };
}
