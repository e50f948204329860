export type Api = 'messages' | 'responses' | 'gemini' | 'chat' | 'ollama';

export interface ProviderKind {
  label: string;
  api: Api;
  baseUrl: string;
  /** The environment variables that may hold its address and its key. With none for a key, it needs no key. */
  urlEnv?: string;
  keyEnvs: string[];
  /** A program on the user's machine, whose models cost nothing. */
  isProgram?: boolean;
}

/** Of several keys in the environment, the terminal presumes the first in this order. */
export const BUILT_IN_PROVIDERS: Readonly<Record<string, ProviderKind>> = {
  anthropic: {
    label: 'Anthropic',
    api: 'messages',
    baseUrl: 'https://api.anthropic.com',
    urlEnv: 'ANTHROPIC_BASE_URL',
    keyEnvs: ['ANTHROPIC_API_KEY'],
  },
  openai: {
    label: 'OpenAI',
    api: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    urlEnv: 'OPENAI_BASE_URL',
    keyEnvs: ['OPENAI_API_KEY'],
  },
  google: {
    label: 'Google Gemini',
    api: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    urlEnv: 'GEMINI_BASE_URL',
    keyEnvs: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  },
  openrouter: {
    label: 'OpenRouter',
    api: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    urlEnv: 'OPENROUTER_BASE_URL',
    keyEnvs: ['OPENROUTER_API_KEY'],
  },
  deepseek: {
    label: 'DeepSeek',
    api: 'chat',
    baseUrl: 'https://api.deepseek.com',
    urlEnv: 'DEEPSEEK_BASE_URL',
    keyEnvs: ['DEEPSEEK_API_KEY'],
  },
  moonshot: {
    label: 'Moonshot Kimi',
    api: 'chat',
    baseUrl: 'https://api.moonshot.ai/v1',
    urlEnv: 'MOONSHOT_BASE_URL',
    keyEnvs: ['MOONSHOT_API_KEY'],
  },
  ollama: {
    label: 'Ollama',
    api: 'ollama',
    baseUrl: 'http://127.0.0.1:11434',
    urlEnv: 'OLLAMA_HOST',
    keyEnvs: [],
    isProgram: true,
  },
  lmstudio: {
    label: 'LM Studio',
    api: 'chat',
    baseUrl: 'http://127.0.0.1:1234/v1',
    urlEnv: 'LMSTUDIO_BASE_URL',
    keyEnvs: [],
    isProgram: true,
  },
  llamacpp: {
    label: 'llama.cpp',
    api: 'chat',
    baseUrl: 'http://127.0.0.1:8080/v1',
    urlEnv: 'LLAMACPP_BASE_URL',
    keyEnvs: [],
    isProgram: true,
  },
};

/** The provider of VS Code's own models, which only the editor has. */
export const EDITOR_PROVIDER = 'vscode';

/** What a key may consist of. Anything else cannot go into a header. */
export const KEY_FORM = /^[!-~]*$/;
