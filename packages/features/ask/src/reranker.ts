/** A model that says how likely a piece of a project is to answer a question. The judge is one. */
export interface Reranker {
  readonly name: string;
  /** A probability for each text, in the same order. Fails with a `DowseError` whose code is `remote`. */
  rate(
    question: string,
    subject: RerankSubject,
    texts: readonly string[],
    signal: AbortSignal,
  ): Promise<number[]>;
}

export type RerankSubject = "file" | "passage" | "lead";
