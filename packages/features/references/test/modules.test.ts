// Modules that go by another name, or lie elsewhere, than their place suggests.
import { test } from "vitest";
import { expectMarked } from "./marked.ts";

test("a Rust crate is found under the name that a root or a manifest gives it", async () => {
  const files = {
    "a/Cargo.toml": '[package]\nname = "kiwi-core"',
    "a/src/lib.rs": "extern crate self as me;\nmod x;\npub fn peel() {}",
    "a/src/x.rs": "fn f() { me::peel() } // YES",
    "b/Cargo.toml":
      '[dependencies]\nfruit = { path = "../a", package = "kiwi-core" }\n[dependencies.my-fig]\npath = "../a"\npackage = "kiwi-core"',
    "b/src/lib.rs": "fn f() { fruit::peel() } // YES\nfn g() { my_fig::peel() } // YES\nfn h() { k::peel() }",
    "c/src/lib.rs": "extern crate kiwi_core as k;\nmod y;",
    "c/src/y.rs": "use k::peel;\nfn f() { peel() } // YES",
  };
  await expectMarked(files, "peel");
});

test("a Rust module is found at the path that it is given", async () => {
  const files = {
    "src/lib.rs": `#[cfg_attr(unix, path = "x/y.rs")]
      #[cfg_attr(windows, path = "x/w.rs")]
      pub mod sys;
      fn f() { sys::inner::peel() } // YES`,
    "src/x/w.rs": "",
    "src/x/y.rs": "pub mod inner;\nfn g() { super::sys::inner::peel() } // YES",
    "src/x/inner.rs": "pub fn peel() {}",
  };
  await expectMarked(files, "peel");
});
