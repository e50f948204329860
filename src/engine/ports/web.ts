export type WebPage = { redirect: string } | { status: number; text: string; cut: boolean };

export interface Web {
  /**
   * One GET, following no redirect, with HTML turned into Markdown. `guard` sees every address that the host's name
   * has, and throws to refuse; the connection goes only to those that it saw.
   */
  get(url: URL, guard: (addresses: string[]) => void, signal: AbortSignal): Promise<WebPage>;
}
