const PROVIDER_KEY =
  /^(ANTHROPIC|OPENAI|GEMINI|GOOGLE|OPENROUTER|DEEPSEEK|MOONSHOT)_\w*(API_KEY|TOKEN|SIGNING_KEY|HEADERS)$/i;
/** Set for the editor's own helper processes, and wrong for any other. */
const EDITOR_VARIABLE = /^(ELECTRON_RUN_AS_NODE|VSCODE_(ESM|AMD)_ENTRYPOINT)$/;

const keyVariables = new Set<string>();
let inherited: NodeJS.ProcessEnv | undefined;

/** This process's environment without the providers' keys. Every child process gets this, and never `process.env`. */
export function childEnvironment(): NodeJS.ProcessEnv {
  inherited ??= Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !isKeyVariable(name) && !EDITOR_VARIABLE.test(name)),
  );
  return inherited;
}

export function isKeyVariable(name: string): boolean {
  return PROVIDER_KEY.test(name) || keyVariables.has(name.toUpperCase());
}

/** For a variable that the settings name as a provider's key. */
export function keepFromChildren(variable: string): void {
  keyVariables.add(variable.toUpperCase());
  inherited = undefined;
}
