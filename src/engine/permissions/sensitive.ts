/** Tested against a path with forward slashes, in any letter case, since some file systems ignore it. */
const SECRET_FILE =
  /(^|\/)(\.env(\.(?!example$|sample$|template$|dist$)[^/]+)?|\.npmrc|\.netrc|\.pypirc|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p12|pfx))$/i;

const CONTROL_FILE = /(^|\/)(\.git|\.tutti|\.vscode)(\/|$)|\.code-workspace$/i;

export function holdsSecrets(path: string): boolean {
  return SECRET_FILE.test(path);
}

/** Files that configure git, Tutti or the editor, and can make them run a program. */
export function controlsTools(path: string): boolean {
  return CONTROL_FILE.test(path);
}
