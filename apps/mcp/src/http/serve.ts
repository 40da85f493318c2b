import type { HttpOptions } from "../http-options.ts";
import type { Session } from "../session.ts";
import { createEndpoint } from "./endpoint.ts";
import { Guard, takeToken } from "./guard.ts";
import { listen } from "./listener.ts";

const CLEAN_UP_MS = 2_000;

export async function serveOnHttp(session: Session, options: HttpOptions): Promise<void> {
  const { token, isNew } = takeToken(process.env);
  const { roots } = session.workspace().options;
  const listener = await listen(options, new Guard(options, token), createEndpoint(session));

  let stopping = false;
  const stop = async (): Promise<void> => {
    // A second signal does not wait for the open requests.
    if (!stopping) {
      stopping = true;
      await listener.close();
    }
    setTimeout(() => process.exit(0), CLEAN_UP_MS);
    await session.close();
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);

  const access = session.options.readOnly ? "read-only" : "with writes allowed";
  const isLocal = /^(localhost$|127\.|\[::1\])/.test(options.host);
  const lines = [
    `Serving ${roots.join(", ")} ${access} at ${listener.url}`,
    isNew && `Token: ${token}`,
    !isLocal && "The token and the code travel unencrypted. Put a TLS proxy or a tunnel in front.",
  ];
  // Whoever started the server may stop reading its log.
  process.stderr.on("error", () => {}).write(`${lines.filter(Boolean).join("\n")}\n`);
}
