/** The program that npm installed for this platform. */
export async function installedRipgrep(): Promise<string> {
  return (await import('@vscode/ripgrep')).rgPath;
}
