/** The user's browser, which may be on another machine than this host. */
export interface Browser {
  /** The address at which the browser reaches a port of this host. */
  reach(address: string): Promise<string>;
  open(page: URL): Promise<void>;
}

/** Tokens are filed under the exact address, so a definition that points elsewhere never gets them. */
export function accountKey(url: string): string {
  return `mcp.account.v1 ${url}`;
}
