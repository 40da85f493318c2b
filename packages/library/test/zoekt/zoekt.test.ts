// One test file, so that its parts share their indexes, servers and parsers.
import "./answers.ts";
import "./failures.ts";
import "./conformance.ts";
