/** Makes an `onOutput` handler that calls `onRecord` with each piece of output that `terminator` ends. */
export function splitRecords(
  terminator: "\n" | "\0",
  onRecord: (record: string) => void,
): (chunk: Buffer) => undefined {
  const byte = terminator.charCodeAt(0);
  let pending: Buffer[] = [];
  return (chunk) => {
    const end = chunk.lastIndexOf(byte);
    if (end === -1) {
      pending.push(chunk);
      return;
    }
    const whole = Buffer.concat([...pending, chunk.subarray(0, end)]);
    pending = [chunk.subarray(end + 1)];
    for (const record of whole.toString().split(terminator)) onRecord(record);
  };
}

/** Windows allows about 32,000 characters on a command line; with the environment, older macOS 256 KB and Linux 2 MB. */
const ARGUMENT_BYTES: Partial<Record<string, number>> = { win32: 24_000, linux: 1_200_000 };
const ARGUMENT_BYTES_ELSEWHERE = 200_000;

/** Splits paths into groups that each fit one command line, prefixed so that none reads as an option or stdin. */
export function pathArguments(paths: readonly string[], platform: string = process.platform): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    // The prefix, the terminator and the pointer to the argument count too.
    const size = Buffer.byteLength(path) + 11;
    if (size > room) {
      batches.push([]);
      room = ARGUMENT_BYTES[platform] ?? ARGUMENT_BYTES_ELSEWHERE;
    }
    batches.at(-1)?.push(`./${path}`);
    room -= size;
  }
  return batches;
}
