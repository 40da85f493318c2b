import { getOrInsert } from "@dowse/base";
import type { Chain } from "@dowse/engine";
import type { Binding, Frames } from "./frames.ts";
import type { Tokens } from "./tokens.ts";
import { eitherChain } from "./type-chains.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A variable that takes its value through more others than this is unknown. */
const MAX_OPEN = 24;
/** Each test of a variable reads the tests before it again. */
const MAX_GUARDS = 3;
const BARE_THIS = /(?<=^|[(|] )this(?= |$)/g;

/** Which local variable a name means, and what that holds. */
export class Variables {
  /** Names that are given values and that nothing declares. Those are the project's, and no built-in. */
  readonly undeclared = new Set<string>();
  private readonly held = new Map<Binding, Chain | undefined>();
  private readonly open = new Set<Binding>();
  private filled: Set<string> | undefined;

  constructor(
    private readonly tokens: Tokens,
    private readonly frames: Frames,
    private readonly words: Vocabulary,
  ) {}

  /** The local variable or type that the bare name at `at` means, if it can mean one. */
  bindingsAt(at: number, typesOnly = false): Binding[] | undefined {
    const { tokens } = this;
    const { callsSkipLocals, macroCalls } = this.words.syntax;
    const next = tokens.text(at + 1);
    const isCall = next === "(" && tokens.text(at - 1) !== this.words.syntax.new;
    if (tokens.isQualified(at) || (callsSkipLocals && isCall)) return undefined;
    const isAttribute = tokens.text(at - 1) === "[" && tokens.text(at - 2) === "#";
    const isMacro = macroCalls === true && (next === "!" || isAttribute);
    const [name, offset] = [tokens.text(at), tokens.start(at)];
    const bindings = this.frames.lookUp(name, offset, typesOnly || isMacro || tokens.isQualifier(at));
    if (isMacro && !bindings?.some((one) => one.isMacro)) return undefined;
    // A class has a `this` of its own, whatever that of the function around it is.
    const isHidden =
      bindings?.[0] &&
      this.words.self.has(name) &&
      this.frames.around(offset, "container").start > bindings[0].at;
    return isHidden ? undefined : bindings;
  }

  /** Whether anything in the file puts an element in a variable or a field of this name. */
  isFilled(name: string): boolean {
    const { tokens, words } = this;
    const fills = (at: number): boolean =>
      tokens.text(at) === "+=" ||
      (tokens.text(at) === "[" && tokens.text(tokens.after(at)) === "=") ||
      (words.members.has(tokens.text(at)) && words.fillingMethods.has(tokens.text(at + 1)));
    this.filled ??= new Set(tokens.texts.filter((_, at) => tokens.isName[at] && fills(at + 1)));
    return this.filled.has(name);
  }

  heldBy(bindings: Binding[]): Chain {
    // Where a declaration holds only from its own place on, a later one shadows an earlier.
    const inForce = this.words.syntax.hoisted ? bindings : bindings.slice(-1);
    // A declared type holds whatever is assigned later. In `a = a.next`, the second `a` is what the others gave it.
    const declared = inForce.length > 1 ? inForce.filter(({ isDeclared }) => isDeclared?.()) : [];
    const candidates = (declared.length > 0 ? declared : inForce).filter((one) => !this.open.has(one));
    const chains = candidates.map((binding) =>
      getOrInsert(this.held, binding, () => {
        this.open.add(binding);
        const chain = this.open.size > MAX_OPEN ? "?" : binding.chain();
        this.open.delete(binding);
        return chain;
      }),
    );
    return (chains.length === 1 ? chains[0] : eitherChain(chains)) ?? "?";
  }

  /** After `const self = this`, a nested class or literal has another `this`, but the same `self`. */
  heldAt(bindings: Binding[], offset: number): Chain {
    const chain = this.heldBy(bindings);
    const home = bindings[0]?.frame?.symbol;
    const isMoved = home !== undefined && chain.includes("this") && home !== this.frames.at(offset).symbol;
    return isMoved ? chain.replace(BARE_THIS, `this@${home}`) : chain;
  }

  /** What the variable holds, or a test has shown it to be. A test counts only if no value is assigned where it holds. */
  narrowedAt(name: string, bindings: Binding[], offset: number): Chain {
    return this.frames
      .guardsAt(name, offset)
      .filter(({ start, end }) => !bindings.some(({ at }) => start <= at && at < end))
      .slice(-MAX_GUARDS)
      .reduce((held, guard) => guard.narrow(held), this.heldAt(bindings, offset));
  }
}
