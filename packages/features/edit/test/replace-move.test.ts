import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { Budget } from "@dowse/core";
import { makeRepository, makeTree, writeFiles } from "@dowse/testkit";
import { createDowse, requestIn, Workspace } from "@dowse/testkit/dowse";
import { expect, test } from "vitest";
import { diffOf } from "../src/diff.ts";
import { Plan } from "../src/plan.ts";
import { applyPlan } from "../src/replace.ts";

const OLD = { "Only.txt": "only moved\n", "Spot.txt": "class Spot\n", "use.txt": "new Spot\n" };
const NEW = { "Moved.txt": "only moved\n", "Place.txt": "class Place\n", "use.txt": "new Place\n" };

function planned() {
  const root = makeRepository(OLD);
  const env = { ...process.env, DOWSE_DATA_DIR: makeTree() };
  const request = requestIn(new Workspace({ roots: [root], env }));
  const plan = new Plan(request);
  const open = (path) => plan.open(request.access.locate().source, path);
  plan.move(open("Only.txt"), "Moved.txt");
  plan.add(open("Spot.txt"), [{ start: 6, end: 10, text: "Place" }]);
  plan.move(open("Spot.txt"), "Place.txt");
  plan.add(open("use.txt"), [{ start: 4, end: 8, text: "Place" }]);
  const names = () => fs.readdirSync(root).filter((name) => name !== ".git");
  return {
    root,
    plan,
    open,
    undoFolder: join(env.DOWSE_DATA_DIR, "undo"),
    apply: () => applyPlan(plan.files, { projects: [root], previewId: "p" }, request),
    undo: () => createDowse({ root, env }).undo(),
    contents: () =>
      Object.fromEntries(names().map((name) => [name, fs.readFileSync(join(root, name), "utf8")])),
  };
}

test("a plan moves files, and undo brings them back", async () => {
  const { apply, undo, contents } = planned();
  await apply();
  expect(contents()).toEqual(NEW);
  await undo();
  expect(contents()).toEqual(OLD);
});

test("the diff of a move is a patch", async () => {
  const { root, plan, contents } = planned();
  execFileSync("git", ["apply"], { cwd: root, input: (await diffOf(plan.files, 50, Budget.UNLIMITED)).diff });
  expect(contents()).toEqual(NEW);
});

test("a move overwrites nothing: when planned, when applied or when undone", async () => {
  const { root, plan, open, apply, undo, contents } = planned();
  for (const name of ["Spot.txt", "Place.txt"])
    expect(() => plan.move(open("use.txt"), name)).toThrow(
      `use.txt would become ${name}, which already exists`,
    );

  writeFiles(root, { "Place.txt": "mine" });
  await expect(apply()).rejects.toThrow("Cannot write Spot.txt: its new name is taken. No file was changed.");
  expect(contents()).toEqual({ ...OLD, "Place.txt": "mine" });

  fs.rmSync(join(root, "Place.txt"));
  await apply();
  writeFiles(root, { "Spot.txt": "mine" });
  await expect(undo()).rejects.toThrow("1 file changed after the replacement: Spot.txt");
  expect(contents()).toEqual({ ...NEW, "Spot.txt": "mine" });
});

test("recovery moves files back", async () => {
  const { undoFolder, apply, undo, contents } = planned();
  await apply();
  // As if killed just before the journal was marked done.
  const [id] = fs.readdirSync(join(undoFolder, "done"));
  fs.renameSync(join(undoFolder, "done", id), join(undoFolder, "pending", id));
  expect((await undo()).warnings[0]).toContain("restoring 3 files");
  expect(contents()).toEqual(OLD);
});
