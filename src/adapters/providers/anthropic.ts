import type Anthropic from '@anthropic-ai/sdk';
import type { ModelRequest, Provider, WebFindings } from '../../engine/ports';
import type { Delta } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import { problemOf } from './anthropic-errors';
import { readReply } from './anthropic-reply';
import { toWire } from './anthropic-request';
import { searchWeb } from './anthropic-search';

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

  stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    return this.send(request.model, signal, async (client) =>
      readReply(await client.messages.create(toWire(request), { signal }), onDelta),
    );
  }

  searchWeb(model: string, query: string, signal: AbortSignal): Promise<WebFindings> {
    return this.send(model, signal, (client) => searchWeb(client, model, query, signal));
  }

  private async send<Result>(
    model: string,
    signal: AbortSignal,
    request: (client: Anthropic) => Promise<Result>,
  ): Promise<Result> {
    const apiKey = await this.key();
    const sdk = await import('@anthropic-ai/sdk');
    if (this.client?.apiKey !== apiKey) {
      // All given outright, or the SDK would look for other credentials and addresses on disk. The engine retries.
      this.client = new sdk.Anthropic({ apiKey, authToken: null, baseURL: this.url, maxRetries: 0, logLevel: 'off' });
    }
    try {
      return await request(this.client);
    } catch (error) {
      signal.throwIfAborted();
      throw problemOf(error, sdk, { url: this.url, model, apiKey });
    }
  }
}
