import type { IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';
import type { ModelListing, ModelRequest, WebFindings } from '../../engine/ports/models';
import type { Delta } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import type { Outgoing } from '../node/network';
import { readReply } from './anthropic-reply';
import { toWire } from './anthropic-request';
import type { Client } from './anthropic-sdk';
import { searchWeb } from './anthropic-search';
import { Endpoint } from './endpoint';

/** The engine retries and keeps the time, so the SDK does neither. */
const LEFT_TO_THE_ENGINE = { maxRetries: 0, timeout: 2 ** 31 - 1, streamIdleTimeout: null };

export class AnthropicProvider extends Endpoint {
  private made?: Client;

  searchWeb(model: string, query: string, signal: AbortSignal): Promise<WebFindings> {
    return this.attempt(model, signal, async () => searchWeb(await this.client(), model, query, signal));
  }

  /** The SDK adds the version, which people often write too. */
  protected override normalised(address: string): string {
    return address.replace(/\/v1$/, '');
  }

  protected async reply(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    const client = await this.client();
    return readReply(await client.messages.create(toWire(request), { signal }), onDelta);
  }

  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const { data } = await (await this.client()).models.list({ limit: 1000 }, { signal });
    return data.map(({ id, max_input_tokens }) => ({ id, contextWindow: max_input_tokens ?? undefined }));
  }

  private async client(): Promise<Client> {
    const { key: apiKey, url: baseURL } = this;
    if (this.made?.apiKey !== apiKey) {
      const sdk = await import('./anthropic-sdk');
      // All given outright, or the SDK would look for other credentials and addresses on disk.
      this.made = new sdk.Client({
        apiKey,
        authToken: null,
        baseURL,
        fetch: async (address, init) => responseOf(await this.send(String(address), init as Outgoing)),
        logLevel: 'off',
        ...LEFT_TO_THE_ENGINE,
      });
    }
    return this.made;
  }
}

/** As much of a `Response` as the SDK reads. A real one would load Node's `fetch`, and copy the body through its streams. */
function responseOf(incoming: IncomingMessage): Response {
  return {
    ok: true,
    status: incoming.statusCode,
    headers: new Map(Object.entries(incoming.headers)),
    body: incoming,
    json: () => json(incoming),
    text: () => text(incoming),
  } as unknown as Response;
}
