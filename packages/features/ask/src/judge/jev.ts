// TypeSafe's System One API: one request holds a state and named questions about it, and a question of the type
// "noul" is answered with the probability that it is true. Each question is answered on its own, and all at once.
import { setTimeout as sleep } from "node:timers/promises";
import { DowseError, errnoOf, proxiedFetch } from "@dowse/base";
import { Budget } from "@dowse/core";
import type { Reranker, RerankSubject } from "../reranker.ts";
import type { JudgeSettings } from "./settings.ts";

/** `source` is where the text lies in the state. */
const INSTRUCTIONS: Record<RerankSubject, (source: string) => string> = {
  file: (source) =>
    `${source} is a file's path and some of its lines. Is that file likely to hold the answer to the question?`,
  passage: (source) => `Does ${source} answer the question, or an essential part of it?`,
  lead: (source) =>
    `${source} uses, or is used by, code that answers the question. Would someone need it too, to understand or change that behaviour?`,
};
/** Well within the 32,000 tokens that the model reads. */
const BATCH = Budget.UNLIMITED.atMost(12_000, "tokens");
const ATTEMPTS = 3;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 5_000;
const CHECK_SETTINGS = "Check the key and the endpoint with `dowse auth --status`.";

/** With `retryAfterMs`, another attempt may do better. */
interface JudgeFailure {
  problem: string;
  hint?: string;
  retryAfterMs?: number;
}

export class Jev implements Reranker {
  readonly name: string;
  readonly #key: string;

  constructor(
    private readonly settings: JudgeSettings,
    key: string,
  ) {
    this.name = settings.model;
    this.#key = key;
  }

  async rate(
    question: string,
    subject: RerankSubject,
    texts: readonly string[],
    signal: AbortSignal,
  ): Promise<number[]> {
    const failure = new AbortController();
    const either = AbortSignal.any([signal, failure.signal]);
    const answers: Promise<number[]>[] = [];
    for (let sent = 0; sent < texts.length; ) {
      const batch = BATCH.fit(texts.slice(sent), String, 1);
      answers.push(this.rateBatch(question, subject, batch, either));
      sent += batch.length;
    }
    // One failure makes the other answers useless.
    return (await Promise.all(answers).finally(() => failure.abort())).flat();
  }

  private async rateBatch(
    question: string,
    subject: RerankSubject,
    texts: readonly string[],
    signal: AbortSignal,
  ): Promise<number[]> {
    const names = texts.map((_, index) => `s${index + 1}`);
    const byName = (valueFor: (name: string, index: number) => unknown): object =>
      Object.fromEntries(names.map((name, index) => [name, valueFor(name, index)]));
    const body = JSON.stringify({
      model: this.settings.model,
      state: { question, sources: byName((_, index) => texts[index]) },
      questions: byName((name) => ({
        type: "noul",
        instructions: INSTRUCTIONS[subject](`\`sources.${name}\``),
      })),
    });
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.attempt(body, names, signal);
      if (Array.isArray(outcome)) return outcome;
      const { problem, hint = CHECK_SETTINGS, retryAfterMs } = outcome;
      if (retryAfterMs === undefined || retryAfterMs > LONGEST_WAIT_MS || attempt === ATTEMPTS)
        throw new DowseError("remote", `${this.settings.endpoint.host} ${problem}`, hint);
      const waitMs = Math.max(retryAfterMs, FIRST_WAIT_MS * 2 ** (attempt - 1));
      // If this is aborted, the next attempt says so.
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }

  /** Nothing that the server or the HTTP client says is repeated, since either might quote the key. */
  private async attempt(
    body: string,
    names: string[],
    signal: AbortSignal,
  ): Promise<number[] | JudgeFailure> {
    const { endpoint, timeoutMs, env } = this.settings;
    const url = new URL(endpoint);
    url.pathname = url.pathname.replace(/(\/v1(\/systemone)?)?\/?$/, "/v1/systemone");
    const send = (await proxiedFetch(url, env)) ?? fetch;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await send(url, {
        method: "POST",
        headers: {
          authorization: `Bearer ${this.#key}`,
          "content-type": "application/json",
          "user-agent": "dowse",
        },
        body,
        // A redirect could take the source text to a host that the user never chose.
        redirect: "manual",
        signal: AbortSignal.any([signal, timeout]),
      });
      const text = await response.text();
      return response.status === 200 ? probabilitiesIn(text, names) : failureOf(response);
    } catch (error) {
      if (signal.aborted) return { problem: "did not finish in time" };
      const problem = timeout.aborted
        ? `did not answer within ${timeoutMs / 1000} s`
        : `could not be reached (${errnoOf((error as Error).cause) || "network error"})`;
      return { problem, retryAfterMs: 0 };
    }
  }
}

function failureOf({ status, headers }: Response): JudgeFailure {
  if (status === 401 || status === 403) return { problem: `refused the key (HTTP ${status})` };
  if (status === 402) {
    const hint = "Add credit to that account, or turn the judge off with `dowse auth --remove`.";
    return { problem: "says that the key's account has no credit left (HTTP 402)", hint };
  }
  const problem = `answered HTTP ${status}`;
  const mayPass = status === 408 || status === 429 || status >= 500;
  return mayPass ? { problem, hint: "Try again later.", retryAfterMs: waitAskedFor(headers) } : { problem };
}

/** `Retry-After` holds seconds or a date. */
function waitAskedFor(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  return Number(headers.get("retry-after-ms")) || Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
}

function probabilitiesIn(text: string, names: string[]): number[] | JudgeFailure {
  try {
    const { answers } = JSON.parse(text);
    const found = names.map((name) => answers[name].noul);
    if (found.every((one) => typeof one === "number" && one >= 0 && one <= 1)) return found;
  } catch {}
  return { problem: "answered in a form that dowse does not know" };
}
