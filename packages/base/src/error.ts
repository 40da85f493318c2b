/** Every failure dowse expects, with the exit code it gives at a terminal. */
const EXIT_CODES = {
  not_found: 1,
  bad_input: 2,
  bad_pattern: 2,
  bad_path: 2,
  ambiguous: 2,
  outside_roots: 2,
  secret_file: 2,
  over_limit: 2,
  expired: 2,
  refused: 2,
  undecided: 2,
  no_root: 3,
  no_engine: 3,
  setup: 3,
  remote: 4,
  conflict: 5,
  engine_failed: 5,
  io: 5,
  timeout: 5,
  internal: 5,
  cancelled: 130,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

/** `message` names the cause and `hint` gives the next step. */
export class DowseError extends Error {
  override readonly name = "DowseError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
    this.hint = hint;
  }

  get exitCode(): number {
    return EXIT_CODES[this.code];
  }

  toJSON(): { code: ErrorCode; message: string; hint: string } {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** Anything that is not already ours is a bug or a system fault, and keeps its stack as the cause. */
export function toDowseError(error: unknown): DowseError {
  if (error instanceof DowseError) return error;
  if (error instanceof Error && "syscall" in error) {
    const hint = "Check that the path exists, its permissions, and the free disk space.";
    return new DowseError("io", error.message, hint, { cause: error });
  }
  const hint = "This is a bug in dowse. Run it with --verbose to see the stack, and report it.";
  return new DowseError("internal", messageOf(error), hint, { cause: error });
}

export function hasCode(error: unknown, code: ErrorCode): error is DowseError {
  return error instanceof DowseError && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function errnoOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** Whether a system error says that nothing is at the path. */
export function isMissing(error: unknown): boolean {
  return errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR";
}
