// Changes the user's files: replace, rename and undo. Every change is first a plan, and a write does what that plan's
// preview showed, to all of its files or to none. It hides the journal and the lock that make this so. Apart from the
// git tools that write, no other package changes a project.

export { renderDiff } from "./render-replace.ts";
export { noteInterruptedApply } from "./writer/interrupted.ts";
