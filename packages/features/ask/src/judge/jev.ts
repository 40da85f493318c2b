// TypeSafe's System One API: one request holds a state and named questions about it, and a question of the type
// "noul" is answered with the probability that it is true.
import { setTimeout as sleep } from "node:timers/promises";
import { DowseError, errnoOf } from "@dowse/base";
import type { Reranker, Subject } from "../reranker.ts";
import type { JudgeSettings } from "./settings.ts";

const INSTRUCTIONS: Record<Subject, string> = {
  file: "The source is a file's path and some of its lines. Is that file likely to hold the answer to the question?",
  passage: "Does the source answer the question, or an essential part of it?",
  lead: "The source uses, or is used by, code that answers the question. Would someone need it too, to understand or change that behaviour?",
};
const PARALLEL = 8;
const ATTEMPTS = 3;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 2_000;

type Attempt = { probability: number } | { problem: string; retryAfterMs?: number };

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
    subject: Subject,
    texts: readonly string[],
    signal: AbortSignal,
  ): Promise<number[]> {
    const probabilities: number[] = [];
    const failure = new AbortController();
    const either = AbortSignal.any([signal, failure.signal]);
    let next = 0;
    const work = async (): Promise<void> => {
      for (let index = next++; index < texts.length; index = next++) {
        const body = JSON.stringify({
          model: this.settings.model,
          state: { question, source: texts[index] },
          questions: { relevant: { type: "noul", instructions: INSTRUCTIONS[subject] } },
        });
        probabilities[index] = await this.send(body, either);
      }
    };
    // One failure makes the other answers useless.
    await Promise.all(Array.from({ length: PARALLEL }, work)).finally(() => failure.abort());
    return probabilities;
  }

  private async send(body: string, signal: AbortSignal): Promise<number> {
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.attempt(body, signal);
      if ("probability" in outcome) return outcome.probability;
      const { problem, retryAfterMs } = outcome;
      if (retryAfterMs === undefined || retryAfterMs > LONGEST_WAIT_MS || attempt === ATTEMPTS) {
        const hint = "Check the key and the endpoint with `dowse auth --status`.";
        throw new DowseError("remote", `${this.settings.endpoint.host} ${problem}`, hint);
      }
      // If this is aborted, the next attempt says so.
      await sleep(Math.max(retryAfterMs, FIRST_WAIT_MS * 2 ** (attempt - 1)), undefined, { signal }).catch(
        () => {},
      );
    }
  }

  /** Nothing that the server or the HTTP client says is repeated, since either might quote the key. */
  private async attempt(body: string, signal: AbortSignal): Promise<Attempt> {
    const { endpoint, timeoutMs } = this.settings;
    const url = new URL(endpoint);
    url.pathname = url.pathname.replace(/(\/v1(\/systemone)?)?\/?$/, "/v1/systemone");
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await fetch(url, {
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
      return outcomeOf(response, await response.text());
    } catch (error) {
      if (timeout.aborted) return { problem: `did not answer within ${timeoutMs / 1000} s` };
      if (signal.aborted) return { problem: "did not finish in time" };
      return {
        problem: `could not be reached (${errnoOf((error as Error).cause) ?? "network error"})`,
        retryAfterMs: 0,
      };
    }
  }
}

function outcomeOf({ status, headers }: Response, text: string): Attempt {
  if (status === 401 || status === 403) return { problem: `refused the key (HTTP ${status})` };
  if (status === 408 || status === 429 || status >= 500)
    return {
      problem: `answered HTTP ${status}`,
      retryAfterMs: Number(headers.get("retry-after")) * 1000 || 0,
    };
  if (status !== 200) return { problem: `answered HTTP ${status}` };
  try {
    const probability: unknown = JSON.parse(text).answers.relevant.noul;
    if (typeof probability === "number" && probability >= 0 && probability <= 1) return { probability };
  } catch {}
  return { problem: "answered in a form that dowse does not know" };
}
