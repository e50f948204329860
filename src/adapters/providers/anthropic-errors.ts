import type * as Sdk from '@anthropic-ai/sdk';
import { ModelProblem, messageOf, Overflow } from '../../engine/problem';
import { clip } from '../../engine/wording';

export const PASSING_RETRIES = 6;
/** A machine that is offline should say so within a few seconds. */
const UNREACHABLE_RETRIES = 2;

interface Attempt {
  url: string;
  model: string;
  apiKey: string;
}

/** Sorts a failed request into one that is worth repeating and one that is not, in words for the user. */
export function problemOf(error: unknown, sdk: typeof Sdk, { url, model, apiKey }: Attempt): ModelProblem {
  if (error instanceof ModelProblem) return error;
  const said = clip(reasonOf(error).replaceAll(apiKey, '[key]'), 400).replace(/\.?$/, '.');
  if (error instanceof sdk.APIConnectionError) {
    const advice = 'Check the network, the proxy and ANTHROPIC_BASE_URL.';
    return new ModelProblem(`Cannot reach ${new URL(url).host}: ${said} ${advice}`, 'retry', UNREACHABLE_RETRIES);
  }
  if (!(error instanceof sdk.APIError)) return new ModelProblem(`The request to Anthropic failed: ${said}`, 'retry');

  const { status, headers } = error;
  if (status === 401)
    return new ModelProblem(`Anthropic did not accept the API key: ${said} Set a valid key.`, 'setKey');
  if (status === 402) return new ModelProblem(`Anthropic wants payment: ${said} Check the account's billing.`, 'retry');
  if (status === 403) return new ModelProblem(`This key may not do that: ${said} Use another key or model.`, 'setKey');
  if (status === 404)
    return new ModelProblem(`The model ${model} was not found: ${said} Select another.`, 'selectModel');
  if (status === 413 || (status === 400 && /prompt is too long|context (limit|window)/i.test(said)))
    return new Overflow();
  // An error in the middle of a stream has no status.
  if (status === undefined || status >= 500 || [408, 409, 429].includes(status)) {
    return new ModelProblem(
      `Anthropic cannot answer just now: ${said}`,
      'retry',
      PASSING_RETRIES,
      retryAfterMs(headers),
    );
  }
  return new ModelProblem(`Anthropic refused the request (${status}): ${said}`, undefined);
}

/** The API's own sentence, or else the innermost cause, which is where a network error names itself. */
function reasonOf(error: unknown): string {
  const { error: body, cause } = error as { error?: { error?: { message?: unknown } }; cause?: unknown };
  if (typeof body?.error?.message === 'string') return body.error.message;
  return (cause ? reasonOf(cause) : '') || messageOf(error);
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return waits.find((wait) => !Number.isNaN(wait));
}
