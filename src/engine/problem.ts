import type { Failure, Remedy } from '../protocol/events';

/** An expected failure. Its message names the cause and the next step, for the user or the model. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

/** A file that someone wrote cannot be understood. */
export class BadLine extends Problem {
  constructor(
    readonly file: string,
    readonly line: number,
    readonly fault: string,
  ) {
    super(`${file}, line ${line}: ${fault}`);
  }
}

/**
 * `busy`, `throttled`, `unreachable`, `silent` and `garbled` may pass. `missing` is a model that does not exist,
 * `setup` a wrong key, address or certificate, and `refused` a request that the provider will never take.
 */
export type Fault =
  'busy' | 'throttled' | 'unreachable' | 'silent' | 'garbled' | 'overflow' | 'quota' | 'missing' | 'setup' | 'refused';

/** A model request that failed. */
export class ModelProblem extends Problem {
  constructor(
    readonly fault: Fault,
    message: string,
    remedy?: Remedy,
    readonly retryAfterMs?: number,
  ) {
    super(message, remedy);
  }
}

/** The request does not fit the model's context window, so only a shorter one can succeed. */
export class Overflow extends ModelProblem {
  /** `limit` is a sentence, where the limit is another than the window's. */
  constructor(readonly limit?: string) {
    super('overflow', limit ?? "This chat no longer fits the model's context window. Start a new chat.", 'newChat');
  }
}

/** The run has gone on to a model with a smaller window, so room must be made before its request. */
export class WindowShrank extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  return { message: messageOf(error), remedy: error instanceof Problem ? error.remedy : undefined };
}
