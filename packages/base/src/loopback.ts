/** Whether a URL's `hostname` names this machine, so that what is sent to it in the clear stays here. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
}
