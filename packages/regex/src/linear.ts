// A Pike machine: it follows every path at once, so its time is the text's length times the pattern's.
// RE2's ports cannot stand in, since their word boundaries are ASCII and they lack the half boundaries of -w.
import { getOrInsert } from "@dowse/base";
import { canMatchEmpty } from "./analysis.ts";
import type { Regex } from "./regex.ts";
import { nodesOf, type RegexNode } from "./syntax.ts";
import { JAVASCRIPT, translate } from "./translate.ts";
import { RegexTooSlow } from "./watchdog.ts";

const MAX_STEPS = 100_000;

type Test = (text: string, index: number) => boolean;

/** `seen` is the last turn of the machine in which a path reached the step. */
type Instruction = { seen: number } & (
  | { op: "take" | "assert"; test: Test; next: Instruction }
  | { op: "save"; slot: number; next: Instruction }
  | { op: "fork"; first: Instruction; second: Instruction }
  | { op: "done" }
);

interface PikeThread {
  step: Instruction;
  /** Where the match and each of its groups start and end. */
  slots: number[];
}

/** Used like a global `RegExp`. The regex must have no look-around or back-reference. */
export class LinearPattern {
  lastIndex = 0;
  private readonly start: Instruction;
  private readonly tests = new Map<RegexNode, Test>();
  private readonly groupNumbers = new Map<RegexNode, number>();
  private size = 0;
  private turn = 0;

  constructor(private readonly regex: Regex) {
    const whole: RegexNode = { type: "capture", body: regex.root };
    for (const node of nodesOf(whole))
      if (node.type === "capture") this.groupNumbers.set(node, this.groupNumbers.size);
    this.start = this.compile(whole, { op: "done", seen: 0 });
  }

  exec(text: string): RegExpExecArray | null {
    let best: number[] | undefined;
    let paths: PikeThread[] = [];
    this.turn++;
    for (let index = this.lastIndex; index <= text.length && (!best || paths.length > 0); ) {
      if (!best) this.follow({ step: this.start, slots: [] }, text, index, paths);
      const after = index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);
      const survivors: PikeThread[] = [];
      this.turn++;
      for (const { step, slots } of paths) {
        if (step.op === "done") {
          // The paths after this one are those that a backtracking engine would never come to.
          best = slots;
          break;
        }
        if (step.op === "take" && index < text.length && step.test(text, index))
          this.follow({ step: step.next, slots }, text, after, survivors);
      }
      paths = survivors;
      index = after;
    }
    if (!best) return null;
    const slots = best;
    this.lastIndex = slots[1] as number;
    const groups = Array.from(this.groupNumbers.values(), (group) =>
      slots[group * 2] === undefined ? undefined : text.slice(slots[group * 2], slots[group * 2 + 1]),
    );
    return Object.assign(groups, { index: slots[0], input: text }) as RegExpExecArray;
  }

  /** Adds, most preferred first, every path from `from` up to its next character. */
  private follow(from: PikeThread, text: string, index: number, paths: PikeThread[]): void {
    const pending = [from];
    for (let path = pending.pop(); path; path = pending.pop()) {
      const { step, slots } = path;
      if (step.seen === this.turn) continue;
      step.seen = this.turn;
      if (step.op === "fork") pending.push({ step: step.second, slots }, { step: step.first, slots });
      else if (step.op === "save") {
        const saved = slots.slice();
        saved[step.slot] = index;
        pending.push({ step: step.next, slots: saved });
      } else if (step.op !== "assert") paths.push(path);
      else if (step.test(text, index)) pending.push({ step: step.next, slots });
    }
  }

  private compile(node: RegexNode, next: Instruction): Instruction {
    if (++this.size > MAX_STEPS) throw new RegexTooSlow();
    switch (node.type) {
      case "sequence":
        return node.items.reduceRight((after: Instruction, item) => this.compile(item, after), next);
      case "choice":
        return node.items
          .map((item) => this.compile(item, next))
          .reduceRight((second, first) => ({ op: "fork", first, second, seen: 0 }));
      case "capture": {
        const slot = (this.groupNumbers.get(node) as number) * 2;
        const body = this.compile(node.body, { op: "save", slot: slot + 1, next, seen: 0 });
        return { op: "save", slot, next: body, seen: 0 };
      }
      case "repeat":
        return this.compileRepeat(node, next);
      default: {
        const test = getOrInsert(this.tests, node, () => this.testOf(node));
        return { op: node.type === "anchor" ? "assert" : "take", test, next, seen: 0 };
      }
    }
  }

  private compileRepeat(
    { min, max, lazy, body }: RegexNode & { type: "repeat" },
    next: Instruction,
  ): Instruction {
    const either = (again: Instruction): Instruction =>
      lazy
        ? { op: "fork", first: next, second: again, seen: 0 }
        : { op: "fork", first: again, second: next, seen: 0 };
    let step = next;
    let required = min;
    if (Number.isFinite(max)) {
      for (let turn = min; turn < max; turn++) step = either(this.compile(body, step));
    } else {
      const loop = either(next);
      step = this.compile(body, loop);
      Object.assign(loop, either(step));
      if (min === 0) step = canMatchEmpty(body) ? either(step) : loop;
      required--;
    }
    for (; required > 0; required--) step = this.compile(body, step);
    return step;
  }

  /** One character or anchor cannot backtrack, so JavaScript's own engine judges it. */
  private testOf(node: RegexNode): Test {
    const { source, ignoreCase } = translate(node, JAVASCRIPT, this.regex.query.multiline);
    const pattern = new RegExp(source, ignoreCase ? "iuy" : "uy");
    const ask: Test = (text, index) => {
      pattern.lastIndex = index;
      return pattern.test(text);
    };
    const forAscii = Array.from({ length: 128 }, (_, code) => ask(String.fromCharCode(code), 0));
    return node.type === "anchor"
      ? ask
      : (text, index) => forAscii[text.charCodeAt(index)] ?? ask(text, index);
  }
}
