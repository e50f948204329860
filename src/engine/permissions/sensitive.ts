/** Tested against a path with forward slashes, in any letter case, since some file systems ignore it. */
const SECRET_NAME = /(^|\/)(\.env(\.[^/]+)?|\.(npm|net|pypi|env)rc|\.git-credentials|\.aws\/credentials)$/i;
const KEY_NAME = /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(pem|key|p12|pfx))$/i;
const ENV_TEMPLATE = /(^|\/)\.env(\.[^/]+)?\.(example|sample|template|dist|d\.ts)$/i;

/** Writing to these makes git, Tutti, the editor or another agent run something later. */
export const CONTROL_NAMES: readonly string[] = [
  ...['.git', '.husky', '.tutti', '.vscode', '.devcontainer', '.claude', '.cursor', '.opencode', '.agents'],
  ...['.github/agents', '.github/chatmodes', '.github/prompts', '.github/skills'],
  ...['.mcp.json', 'opencode.json', 'opencode.jsonc'],
];

export function holdsSecrets(path: string): boolean {
  return (SECRET_NAME.test(path) || KEY_NAME.test(path)) && !isEnvTemplate(path);
}

/** Such as `.env.local.example`, and the types in `.env.d.ts`. */
export function isEnvTemplate(path: string): boolean {
  return ENV_TEMPLATE.test(path);
}

/** A key or a `.env` file, which is seldom kept anywhere else. */
export function isKeyFile(path: string): boolean {
  return holdsSecrets(path) && !/(^|\/)\.(npm|net|pypi|env)rc$/i.test(path);
}

/** Files that configure git, Tutti, another agent or the editor, and can make them run a program. */
export function controlsTools(path: string): boolean {
  const fenced = `/${path.toLowerCase()}/`;
  return CONTROL_NAMES.some((name) => fenced.includes(`/${name}/`)) || fenced.endsWith('.code-workspace/');
}
