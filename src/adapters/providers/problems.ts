import type { IncomingHttpHeaders } from 'node:http';
import { ModelProblem, messageOf, Overflow } from '../../engine/problem';
import { clip } from '../../engine/wording';

/** An answer that is no reply. Without a status, the server was never reached. */
export class Refusal extends Error {
  constructor(
    readonly status: number | undefined,
    readonly body: string,
    readonly headers: IncomingHttpHeaders,
    /** Not a `cause`, for which Anthropic's SDK would throw this error away if it spoke of a timeout. */
    readonly failure?: unknown,
  ) {
    super('The request failed.');
  }
}

interface Attempt {
  label: string;
  key: string;
  /** Missing where the request is not for a model. */
  model?: string;
  url: URL;
  urlSource: string;
  proxy: string;
  isProgram?: boolean;
}

/** Servers agree on no code for these, so their words decide. */
export const OVERFLOW = new RegExp(
  'prompt is too long|(context|prompt|input)[_ ](length|limit|window|size)|exceed\\w* .*token limit|' +
    'input token count|reduce the length|too many tokens|maximum number of tokens',
  'i',
);
export const OUT_OF_QUOTA =
  /insufficient[_ ](quota|balance|credits)|credit balance|exceeded_current_quota|usage limits?|spend(ing)? (limit|cap)|PerDay|per[- ]day/i;
/** Larger than the account may send in a minute, so that no wait can help. */
const OVER_THE_RATE = /Request too large.*tokens per min/i;
/** Under status 500, from llama.cpp and from the servers that are built on it. */
const NO_IMAGES = /image input is not supported/;
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid[_ ]api[_ ]key/i;

export function cutShort(): ModelProblem {
  return new ModelProblem('busy', "The connection dropped before the model's reply was complete.", 'retry');
}

export function unusable(reason: string | null | undefined): ModelProblem {
  return new ModelProblem('garbled', `The model's reply could not be used (${reason}).`, 'retry');
}

/** Sorts a failed request, whichever library it came through, and puts it in words for the user. */
export function problemOf(error: unknown, attempt: Attempt): ModelProblem {
  const causes = causesOf(error);
  const known = causes.find((cause) => cause instanceof ModelProblem);
  if (known) return known;
  const refusal = causes.find((cause) => cause instanceof Refusal);
  if (refusal?.status) return refused(refusal, attempt);
  const innermost = causesOf(refusal?.failure ?? error).at(-1);
  if (innermost?.code === 'ECONNRESET' || innermost?.code === 'EPIPE') return cutShort();
  if (refusal) return unreachable(innermost, attempt);
  if (causes.some(({ name }) => /^(SyntaxError|ZodError|AI_(JSONParse|TypeValidation)Error)$/.test(String(name)))) {
    const message = `${attempt.label} answered in a form that Tutti cannot read. Check ${attempt.urlSource}.`;
    return new ModelProblem('garbled', message, 'retry');
  }
  // An error in the middle of a stream. Where it has no status of its own, it is taken for a passing one.
  const { statusCode, code, error: body, data, type } = causes[0] ?? {};
  const status = [statusCode, code].find((value) => typeof value === 'number' && value >= 400) as number | undefined;
  const said = JSON.stringify(body ?? data ?? { message: causes[0]?.message ?? String(error), code });
  const assumed = (type === 'rate_limit_error' && 429) || (OVERFLOW.test(said) ? 400 : 503);
  return refused(new Refusal(status ?? assumed, said, {}), attempt);
}

function causesOf(error: unknown): Record<string, unknown>[] {
  if (typeof error !== 'object' || !error) return [];
  const { cause, errors } = error as { cause?: unknown; errors?: unknown[] };
  return [error as Record<string, unknown>, ...causesOf(cause ?? errors?.[0])];
}

function unreachable(cause: unknown, { label, url, urlSource, proxy, isProgram }: Attempt): ModelProblem {
  const said = sentence(messageOf(cause));
  if (/certificate/i.test(said)) {
    const advice = "Add its authority to the system's certificates, or name that file in NODE_EXTRA_CA_CERTS.";
    return new ModelProblem('setup', `The certificate of ${url.host} is not trusted: ${said} ${advice}`, 'retry');
  }
  const way = URL.canParse(proxy) ? ` through the proxy ${new URL(proxy).host}` : '';
  const advice = isProgram
    ? `Start ${label}, or check ${urlSource}.`
    : `Check the network, the proxy and ${urlSource}.`;
  return new ModelProblem('unreachable', `Cannot reach ${url.host}${way}: ${said} ${advice}`, 'retry');
}

function refused({ status = 0, body, headers }: Refusal, { label, key, model, url, urlSource }: Attempt): ModelProblem {
  const words = wordsOf(body) || `status ${status}`;
  // A short key, as local servers take, is no secret and would match ordinary words.
  const said = sentence(key.length > 7 ? words.replaceAll(key, '[key]') : words);
  if (status === 401 || BAD_KEY.test(body))
    return new ModelProblem('setup', `${label} did not accept the API key: ${said} Set a valid key.`, 'setKey');
  if (status === 402 || (status < 500 && OUT_OF_QUOTA.test(body)))
    return new ModelProblem('quota', `The ${label} quota has run out: ${said} Check the account's billing.`, 'retry');
  if (OVER_THE_RATE.test(body)) return new Overflow(`${label} said: ${said}`);
  if (status === 429)
    return new ModelProblem('throttled', `${label} limits the rate: ${said}`, 'retry', retryAfterMs(headers, body));
  if (status === 413 || OVERFLOW.test(body)) return new Overflow();
  if (status === 403)
    return new ModelProblem('setup', `${label} does not allow this: ${said} Use another key or model.`, 'setKey');
  if (status === 407)
    return new ModelProblem('setup', 'The proxy wants a name and a password. Put them in its address.', 'retry');
  if (status === 404 && model && /model/i.test(body))
    return new ModelProblem('missing', `The model ${model} was not found: ${said} Select another.`, 'selectModel');
  if (status < 400 || status === 404 || status === 405) {
    const answer = (status < 300 && 'a web page') || (status < 400 ? 'a redirect' : `status ${status}`);
    const message = `${url.href} answered with ${answer}, which is not ${label}'s API. Check ${urlSource}.`;
    return new ModelProblem('setup', message, 'retry');
  }
  if ((status >= 500 && !NO_IMAGES.test(body)) || status === 408 || status === 409)
    return new ModelProblem('busy', `${label} cannot answer just now: ${said}`, 'retry', retryAfterMs(headers, body));
  return new ModelProblem('refused', `${label} refused the request (${status}): ${said}`);
}

function sentence(text: string): string {
  return clip(text.replace(/\s+/g, ' ').trim(), 400).replace(/(?<![.!?…])$/, '.');
}

/** The server's own sentence, from any of the usual shapes of an error. */
function wordsOf(body: string): string {
  try {
    const [{ error, message, detail }] = [JSON.parse(body)].flat();
    return [error?.message, error, message, detail].find((words) => typeof words === 'string') ?? body;
  } catch {
    return body;
  }
}

/** Gemini names the wait in the body. */
function retryAfterMs(headers: IncomingHttpHeaders, body: string): number | undefined {
  const after = headers['retry-after'] ?? '';
  const waits = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  return waits.find((wait) => !Number.isNaN(wait));
}
