/** A command that is running in the background. */
export interface JobView {
  name: string;
  command: string;
  /** The agent that started it. */
  sessionId: string;
}

/** `broken`: it is switched on but cannot start. `unsupported`: it is off, and this system has none. */
export type SandboxState = 'on' | 'off' | 'broken' | 'unsupported';
