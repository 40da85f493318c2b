import type { Chain } from "@dowse/engine";
import { parameterCount } from "@dowse/languages/facts";
import type { Codebase } from "./project.ts";
import {
  type Declaration,
  isCallable,
  isType,
  isUnscoped,
  outsideOwner,
  ownerName,
  parentOf,
  type Unit,
} from "./unit.ts";
import { Memo, symbolsOf, typesOf, UNKNOWN, type Value } from "./values.ts";

type Evaluate = (unit: Unit, scope: Declaration | undefined, chain: Chain) => Value;

const INTERFACE_KINDS = new Set(["interface", "trait", "protocol"]);

export function isInterface({ kind, unit }: Declaration): boolean {
  return INTERFACE_KINDS.has(kind) || (kind === "type" && unit.resolution.structural === "all");
}

/** One that a type implements just by having its methods. */
export function isImplicitInterface(type: Declaration): boolean {
  return isInterface(type) && type.unit.resolution.structural === "interfaces";
}

/** Whether a method spells the same parameter and result types as another. */
export function haveSameTypes(own: Declaration, other: { name: string; signature: string }): boolean {
  const { methodType } = own.unit.resolution;
  return (
    methodType !== undefined &&
    methodType(own.name, own.signature) === methodType(other.name, other.signature)
  );
}

/** Which members a type has, and which types it descends from. */
export class Types {
  private readonly supertypes: Memo<Declaration, readonly Value[]>;
  private readonly owners: Memo<Declaration, readonly Declaration[]>;

  constructor(
    private readonly project: Codebase,
    private readonly evaluate: Evaluate,
  ) {
    this.supertypes = new Memo(project, []);
    this.owners = new Memo(project, []);
  }

  /** The types, or the variable holding an object literal, that a member belongs to. */
  ownersOf(member: Declaration): readonly Declaration[] {
    return this.owners.get(member, () => {
      const parent = parentOf(member);
      const written = outsideOwner(member);
      if (written) return this.typesNamed(member.unit, parent, written.replaceAll(".", " ."));
      if (parent?.kind === "impl") return this.implemented(parent);
      return parent && !isCallable(parent) ? this.merged(parent) : [];
    });
  }

  /** A declaration, and those in other files that the language makes one with it, such as a partial class's parts. */
  merged(symbol: Declaration): Declaration[] {
    const keyOf = (one: Declaration): string | undefined =>
      one.local ? undefined : one.unit.resolution.mergeKey?.(one, one.unit.path, one.unit.facts);
    const key = keyOf(symbol);
    const others = (key === undefined ? [] : this.project.declaring(symbol.name))
      .filter((unit) => unit !== symbol.unit && unit.family === symbol.unit.family)
      .flatMap((unit) => unit.named(symbol.name));
    return [symbol, ...others.filter((one) => keyOf(one) === key)];
  }

  /** The type that an `impl` adds to, or the block itself if that type is not the project's. */
  implemented(block: Declaration): readonly Declaration[] {
    const { unit, name, nameLine: line, nameColumn: column } = block;
    // The block goes by the last name of its type's path.
    const { before } = this.project.around({ unit, name, line, column });
    const path = /(?:\w+::)*$/.exec(before.slice(-200))?.[0] ?? "";
    const types = this.typesNamed(unit, parentOf(block), (path + name).replaceAll("::", " ."));
    return types.length > 0 ? types : [block];
  }

  /** The nearest members called `name`. `undefined` if no type in sight has one. */
  find(
    types: readonly Declaration[],
    name: string,
    inherited = false,
    seen = new Set<Declaration>(),
  ): Value | undefined {
    const fresh = types.filter((type) => !seen.has(type));
    for (const type of fresh) seen.add(type);
    const own = inherited ? [] : fresh.flatMap((type) => this.ownMembers(type, name));
    // Assigning to `self.x` in a subclass uses the inherited member, if there is one.
    if (own.length > 0 && !own.every(isOnlyAssigned)) return { is: "symbol", symbols: own };
    const embedded = fresh.map((type) => this.embeddedAs(type, name)).find(Boolean);
    if (embedded) return embedded;
    const inheritedMember = this.findInSupertypes(fresh, name, seen);
    if (inheritedMember) return inheritedMember;
    return own.length > 0 ? { is: "symbol", symbols: own } : undefined;
  }

  private findInSupertypes(
    types: readonly Declaration[],
    name: string,
    seen: Set<Declaration>,
  ): Value | undefined {
    const supertypes = types.flatMap((type) => this.supertypesOf(type));
    const isUnseen = ({ is }: Value): boolean => is === "unknown" || is === "lost";
    // Of the members of embedded types, the least deep is meant, so a whole level is asked at once.
    if (types[0]?.unit.resolution.embedsAsField && types[0].kind === "struct") {
      const level = supertypes.flatMap(typesOf);
      const found = this.find(level, name, false, seen);
      return found?.is === "symbol"
        ? { ...found, unsure: found.unsure || supertypes.some(isUnseen) }
        : undefined;
    }
    let nearest: (Value & { is: "symbol" }) | undefined;
    let unsure = false;
    for (const supertype of supertypes) {
      const found = supertype.is === "instance" ? this.find(supertype.types, name, false, seen) : undefined;
      // In a diamond, a later base may override what an earlier one only inherits.
      if (
        found?.is === "symbol" &&
        (!nearest || this.inherits(found.symbols[0] as Declaration, nearest.symbols[0] as Declaration))
      )
        nearest = unsure ? { ...found, unsure } : found;
      unsure ||= isUnseen(supertype);
    }
    return nearest;
  }

  /** Whether one member's type descends from another's. */
  inherits(heir: Declaration, ancestor: Declaration): boolean {
    const owners = this.ownersOf(heir);
    const ancestry = this.ancestryOfMember(heir).types;
    return this.ownersOf(ancestor).some((owner) => ancestry.has(owner) && !owners.includes(owner));
  }

  private embeddedAs(type: Declaration, name: string): Value | undefined {
    const { unit, kind, supertypes = [] } = type;
    const chain =
      unit.resolution.embedsAsField && kind === "struct" && supertypes.find((one) => lastName(one) === name);
    return chain ? this.evaluate(unit, parentOf(type), chain) : undefined;
  }

  /** Whether these types and all their ancestors are in sight, and none has such a member. */
  lacks(types: readonly Declaration[], name: string): boolean {
    const isOpen = (type: Declaration): boolean =>
      this.supertypesOf(type).some(({ is }) => is !== "instance");
    return !this.find(types, name) && ![...this.ancestry(types).types].some(isOpen);
  }

  ownMembers(type: Declaration, name: string): Declaration[] {
    const { unit } = type;
    const inside = this.merged(type).flatMap((part) =>
      part.unit.named(name).filter(
        (one) =>
          // An enumerator may be known throughout the type around its enum.
          (one.parent === part.index ||
            (isUnscoped(one) && parentOf(one)?.parent === part.index && parentOf(one)?.kind === "enum")) &&
          // A function's own fields are those of the nameless types in it.
          (!one.local || part.local || part.kind === "object" || one.kind === "field"),
      ),
    );

    const elsewhere =
      unit.sees === "folder" && inside.length === 0
        ? this.project.unitsMentioning(this.project.neighboursOf(unit, name), name, type.name)
        : unit.resolution.openTypes || unit.sees === "everything"
          ? this.project.declaring(name)
          : [];
    const outside = [...new Set([unit, ...elsewhere])]
      .flatMap((other) => other.named(name))
      .filter((one) => ownerName(one) === type.name && !inside.includes(one))
      .filter((one) => this.ownersOf(one).includes(type));
    return [...inside, ...outside];
  }

  /** Each as an instance, or as whatever else is known of it. */
  supertypesOf(type: Declaration): readonly Value[] {
    return this.supertypes.get(type, () => {
      // A variant with a body of its own extends its enum.
      const outer = parentOf(type);
      if (type.kind === "variant" && outer) return [{ is: "instance", types: [outer] }];
      const blocks = type.unit.named(type.name).filter((one) => one.kind === "impl" && one !== type);
      return [...this.merged(type), ...blocks].flatMap((one) =>
        instancesOfSupertypes(one).flatMap((chain) => {
          const value = this.evaluate(one.unit, parentOf(one), chain);
          if (value.is === "either") return one.kind === "variable" ? value.options : UNKNOWN;
          // In `class A(A)`, the base is the one that was imported.
          if (value.is !== "instance") return value;
          const types = value.types.filter((other) => other !== type);
          return types.length > 0 ? { ...value, types } : UNKNOWN;
        }),
      );
    });
  }

  /** All that these descend from, themselves included, and the names of the ancestors from outside the project. */
  ancestry(types: readonly Declaration[]): { types: Set<Declaration>; outside: Set<string> } {
    const all = new Set(types);
    const outside = new Set<string>();
    for (const type of all) {
      for (const supertype of this.supertypesOf(type)) {
        if (supertype.is === "instance") for (const one of supertype.types) all.add(one);
        else if (supertype.is === "external" && supertype.type) outside.add(supertype.type);
      }
    }
    return { types: all, outside };
  }

  /** The names, as written, of a type's own supertypes that are outside the project or could not be found. */
  unseenSupertypes(type: Declaration): string[] {
    return instancesOfSupertypes(type)
      .filter((chain) => {
        const value = this.evaluate(type.unit, parentOf(type), chain);
        return value.is !== "instance" || value.types.every((one) => one === type);
      })
      .map(lastName);
  }

  /** The owners of a member, with the trait that its `impl` block is for. */
  ancestryOfMember(member: Declaration): ReturnType<Types["ancestry"]> {
    const parent = parentOf(member);
    return this.ancestry([...this.ownersOf(member), ...(parent?.kind === "impl" ? [parent] : [])]);
  }

  /** The methods that an interface requires, inherited ones included. */
  methodsOf(contract: Declaration): Declaration[] {
    return [...this.ancestry([contract]).types].flatMap((part) =>
      part.unit.symbols.filter(
        ({ parent, kind, signature, name }) =>
          parent === part.index && kind === "method" && !signature.includes(`${name}?`),
      ),
    );
  }

  /** Whether a type has a member for each method of an interface. Of their signatures, only lengths are compared. */
  satisfies(types: readonly Declaration[], contract: Declaration): boolean {
    const isExact = contract.unit.resolution.structural === "interfaces";
    return this.methodsOf(contract).every((method) =>
      symbolsOf(this.find(types, method.name)).some(
        (own) => !isExact || parameterCount(own) === parameterCount(method),
      ),
    );
  }

  /** The same, with types that are spelled alike. An alias or a type parameter can hide a match. */
  plainlySatisfies(types: readonly Declaration[], contract: Declaration): boolean {
    return this.methodsOf(contract).every((method) =>
      symbolsOf(this.find(types, method.name)).some((own) => haveSameTypes(own, method)),
    );
  }

  private typesNamed(unit: Unit, scope: Declaration | undefined, chain: Chain): Declaration[] {
    const symbols = symbolsOf(this.evaluate(unit, scope, chain));
    const types = symbols.filter(isType);
    return types.length > 0 ? types : [...symbols];
  }
}

export function lastName(chain: Chain): string {
  return chain.split(/[ .]/).findLast((step) => /^[\p{ID_Start}_$]/u.test(step)) ?? "?";
}

export function isOnlyAssigned({ signature, name }: Declaration): boolean {
  return /^(self|this)\./.test(signature) && signature.startsWith(name, 5);
}

/** An object literal implements the type that its variable is declared to have. */
function instancesOfSupertypes({ kind, type, supertypes = [] }: Declaration): Chain[] {
  return kind === "variable" && type && / !( \))?$/.test(type)
    ? [type]
    : supertypes.map((chain) => `${chain} !`);
}
