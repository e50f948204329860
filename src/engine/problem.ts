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

/** A model request that failed. `retries` is how often the same request is worth sending again. */
export class ModelProblem extends Problem {
  constructor(
    message: string,
    remedy: Remedy | undefined,
    readonly retries = 0,
    readonly retryAfterMs?: number,
  ) {
    super(message, remedy);
  }
}

/** The request does not fit the model's context window, so only a shorter one can succeed. */
export class Overflow extends ModelProblem {
  constructor(message = "This chat no longer fits the model's context window. Start a new chat.") {
    super(message, 'newChat');
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  return { message: messageOf(error), remedy: error instanceof Problem ? error.remedy : undefined };
}
