import { toDowseError } from "@dowse/library";
import {
  type Installation,
  type Inventory,
  type InventoryRow,
  type Machine,
  PREFERABLE_JOBS,
  planInstall,
  preferEngine,
  removePack,
  rowsOf,
  takeInventory,
} from "@dowse/setup/engines";

export type Screen =
  | { is: "list"; notice?: string }
  | { is: "confirm-install" | "handover"; plan: Installation }
  | { is: "confirm-remove" }
  | { is: "installing"; plan: Installation; output: string[] }
  | { is: "failed"; message: string; hint: string; output: string[] };

export type Action = "install" | "repair" | "remove" | "prefer" | "unprefer";

const KEPT_LINES = 200;

/** The manager's state and what each key does to it. It outlives the screen, which is taken down for sudo. */
export class ManagerSession {
  view: Screen = { is: "list" };
  rows: InventoryRow[];
  cursor = 0;
  /** Rises with each change, which is how the screen knows to redraw. */
  revision = 0;
  private busy = false;
  private quitting = false;
  private readonly listeners = new Set<() => void>();

  constructor(
    readonly machine: Machine,
    private inventory: Inventory,
    private readonly stop: AbortController,
  ) {
    this.rows = rowsOf(inventory);
    stop.signal.addEventListener("abort", () => this.quit());
  }

  get selected(): InventoryRow {
    return this.rows[this.cursor] as InventoryRow;
  }

  get interrupted(): boolean {
    return this.stop.signal.aborted;
  }

  /** Not while an installer is still winding down. */
  get finished(): boolean {
    return this.quitting && !this.busy;
  }

  /** What Enter would do. */
  get action(): Action | undefined {
    const { component, group, preferred } = this.selected;
    if (preferred && component.state === "ready") return "unprefer";
    if (component.state !== "ready") return component.state === "broken" ? "repair" : "install";
    if (component.kind === "pack") return "remove";
    return PREFERABLE_JOBS.some((job) => job === group) ? "prefer" : undefined;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** `key` is a character, or a name such as "up". */
  press(key: string): void {
    const { view } = this;
    if (key === "interrupt") this.stop.abort();
    else if (this.busy || view.is === "handover") return;
    else if (view.is === "list") this.pressInList(key);
    // Enter is not a yes: it opened the question, and a held key would answer it unread.
    else if (key === "y" && view.is === "confirm-install") this.start(view.plan);
    else if (key === "y" && view.is === "confirm-remove")
      void this.attempt(() => removePack(this.inventory, this.selected.component.name));
    else if (["n", "q", "escape"].includes(key) || (key === "enter" && view.is === "failed"))
      this.show({ is: "list" });
  }

  /** Called once the screen is down. */
  async runOnTerminal(print: (line: string) => void): Promise<void> {
    if (this.view.is !== "handover") return;
    print(`$ ${this.view.plan.command}`);
    await this.install(this.view.plan, print);
  }

  private pressInList(key: string): void {
    const last = this.rows.length - 1;
    const above = this.cursor === 0 ? last : this.cursor - 1;
    const below = this.cursor === last ? 0 : this.cursor + 1;
    const target = { up: above, k: above, down: below, j: below, home: 0, end: last }[key];
    if (target !== undefined) {
      this.cursor = target;
      this.show({ is: "list" });
    } else if (key === "enter") this.act();
    else if (key === "r") void this.attempt(() => "Probed again.");
    else if (key === "q" || key === "escape") this.quit();
  }

  private act(): void {
    const { action, machine, inventory } = this;
    const { component, group } = this.selected;
    if (action === "remove") this.show({ is: "confirm-remove" });
    else if (action === "prefer" || action === "unprefer")
      void this.attempt(() =>
        preferEngine(machine, inventory, action === "prefer" ? component.name : "auto", group),
      );
    else if (action !== undefined) {
      void this.attempt(async () => {
        const plan = await planInstall(machine, inventory, component.name, true);
        return "alreadyDone" in plan ? plan.alreadyDone : { is: "confirm-install", plan };
      });
    }
  }

  private start(plan: Installation): void {
    if (plan.needsTerminal) this.show({ is: "handover", plan });
    else void this.install(plan);
  }

  private install(plan: Installation, print?: (line: string) => void): Promise<void> {
    const output: string[] = [];
    const onLine = (line: string): void => {
      if (output.push(line) > KEPT_LINES) output.shift();
      print?.(line);
      this.show(this.view);
    };
    this.show({ is: "installing", plan, output });
    return this.attempt(() => plan.run({ onLine, signal: this.stop.signal }), output);
  }

  /** `work` gives the next view, or a notice of what it changed, in which case the list is probed again. */
  private async attempt(work: () => Promise<string | Screen> | string, output: string[] = []): Promise<void> {
    this.busy = true;
    let next: Screen;
    try {
      const result = await work();
      if (typeof result === "string") {
        this.inventory = await takeInventory(this.machine);
        this.rows = rowsOf(this.inventory);
      }
      next = typeof result === "string" ? { is: "list", notice: result } : result;
    } catch (thrown) {
      const { message, hint } = toDowseError(thrown);
      next = { is: "failed", message, hint, output };
    }
    this.busy = false;
    this.show(next);
  }

  private quit(): void {
    this.quitting = true;
    this.show(this.view);
  }

  private show(view: Screen): void {
    this.view = view;
    this.revision++;
    for (const listener of this.listeners) listener();
  }
}
