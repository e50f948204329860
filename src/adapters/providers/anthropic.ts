import type Anthropic from '@anthropic-ai/sdk';
import type { ModelRequest, Provider } from '../../engine/ports';
import type { Delta } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import { problemOf } from './anthropic-errors';
import { readReply } from './anthropic-reply';
import { toWire } from './anthropic-request';

const DEFAULT_URL = 'https://api.anthropic.com';

export class AnthropicProvider implements Provider {
  private client?: Anthropic;
  private readonly url: string;

  constructor(
    private readonly key: () => Promise<string>,
    url: string | undefined,
  ) {
    this.url = url?.trim() || DEFAULT_URL;
  }

  async stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    const apiKey = await this.key();
    const sdk = await import('@anthropic-ai/sdk');
    if (this.client?.apiKey !== apiKey) {
      // All given outright, or the SDK would look for other credentials and addresses on disk. The engine retries.
      this.client = new sdk.Anthropic({ apiKey, authToken: null, baseURL: this.url, maxRetries: 0, logLevel: 'off' });
    }
    try {
      return await readReply(await this.client.messages.create(toWire(request), { signal }), onDelta);
    } catch (error) {
      signal.throwIfAborted();
      throw problemOf(error, sdk, { url: this.url, model: request.model, apiKey });
    }
  }
}
