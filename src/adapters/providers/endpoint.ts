import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import ipaddr from 'ipaddr.js';
import type { ModelListing, ModelRequest, Provider } from '../../engine/ports/models';
import { ModelProblem } from '../../engine/problem';
import type { Delta } from '../../protocol/events';
import type { ProviderSettings } from '../../protocol/models';
import type { Reply } from '../../protocol/replies';
import { isLoopback, type Network, type Outgoing } from '../node/network';
import { KEY_FORM, type ProviderKind } from './built-in';
import { problemOf, Refusal } from './problems';

/** What a host gives every provider. */
export interface Surroundings {
  network: Network;
  env: NodeJS.ProcessEnv;
  /** The key that the user entered, in a host that can store one. */
  storedKey?(provider: string): string | undefined;
}

/** A provider behind an HTTP API: its address, its key, and its failures in words for the user. */
export abstract class Endpoint implements Provider {
  readonly label: string;
  protected readonly url: string;
  private readonly keyEnvs: string[];
  /** Where the user sets the address. */
  private readonly urlSource: string;

  constructor(
    readonly name: string,
    protected readonly kind: ProviderKind,
    private readonly own: ProviderSettings,
    private readonly surroundings: Surroundings,
  ) {
    const fromEnv = own.baseUrl ? undefined : surroundings.env[kind.urlEnv ?? '']?.trim();
    this.label = kind.label;
    this.url = this.normalised((own.baseUrl ?? (fromEnv || kind.baseUrl)).replace(/\/+$/, ''));
    this.urlSource = fromEnv && kind.urlEnv ? kind.urlEnv : `providers.${name}.baseUrl`;
    this.keyEnvs = own.apiKeyEnv ? [own.apiKeyEnv] : kind.keyEnvs;
  }

  get keyInEnvironment(): string | undefined {
    return this.keyEnvs.find((variable) => this.surroundings.env[variable]?.trim());
  }

  /** To start the terminal with a key is to offer it. An editor may have inherited one without the user's knowledge. */
  get isPresumed(): boolean {
    return !this.surroundings.storedKey && this.keyInEnvironment !== undefined;
  }

  get isAtHand(): boolean {
    return this.kind.api === 'ollama';
  }

  protected get key(): string {
    const { storedKey, env } = this.surroundings;
    return storedKey?.(this.name) ?? env[this.keyInEnvironment ?? '']?.trim() ?? '';
  }

  obstacle(): ModelProblem | undefined {
    const { label, key, keyEnvs, url } = this;
    if (!URL.canParse(url) || !/^https?:/i.test(url))
      return new ModelProblem('setup', `${this.urlSource} is not an address. Write it like ${this.kind.baseUrl}.`);
    if (!KEY_FORM.test(key))
      return new ModelProblem('setup', `The ${label} key has spaces or special characters. Copy it again.`, 'setKey');
    if (key || !keyEnvs.length) return undefined;
    const advice = this.surroundings.storedKey ? 'Set one to carry on.' : `Set ${keyEnvs[0]} and try again.`;
    return new ModelProblem('setup', `There is no ${label} API key. ${advice}`, 'setKey');
  }

  isLocal(_model: string): boolean {
    if (this.own.local !== undefined) return this.own.local;
    if (this.kind.isProgram) return true;
    // A provider of the user's own. At a built-in provider's name, a nearby address is a gateway to the real one.
    if (this.kind.urlEnv || !URL.canParse(this.url)) return false;
    const url = new URL(this.url);
    const host = url.hostname.replace(/^\[|\]$/g, '');
    return (
      isLoopback(url) || (ipaddr.isValid(host) ? ipaddr.process(host).range() !== 'unicast' : /\.local$/.test(host))
    );
  }

  stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    return this.attempt(request.model, signal, () => this.reply(request, onDelta, signal));
  }

  models(signal: AbortSignal): Promise<ModelListing[]> {
    return this.attempt(undefined, signal, () => this.list(signal));
  }

  protected abstract reply(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply>;

  protected abstract list(signal: AbortSignal): Promise<ModelListing[]>;

  /** The address as people write it, made into the one that paths are added to. */
  protected normalised(address: string): string {
    return address;
  }

  protected async attempt<Result>(
    model: string | undefined,
    signal: AbortSignal,
    request: () => Promise<Result>,
  ): Promise<Result> {
    const obstacle = this.obstacle();
    if (obstacle) throw obstacle;
    try {
      return await request();
    } catch (error) {
      signal.throwIfAborted();
      const { label, key, urlSource, kind } = this;
      const url = new URL(this.url);
      const proxy = this.surroundings.network.proxyOf(url);
      throw problemOf(error, { label, key, model, url, urlSource, proxy, isProgram: kind.isProgram });
    }
  }

  /** For the SDKs too, so that every provider's errors are sorted from the same facts. */
  protected async send(address: string, init: Outgoing): Promise<IncomingMessage> {
    const incoming = await this.surroundings.network.request(new URL(address), init).catch((cause) => {
      throw new Refusal(undefined, '', {}, cause);
    });
    const { statusCode: status = 500, headers } = incoming;
    const isPage = headers['content-type']?.startsWith('text/html');
    if (status < 300 && !isPage) return incoming;
    const body = await text(incoming).catch(() => '');
    throw new Refusal(status, isPage ? '' : body, headers);
  }

  /** A GET, or with a body a POST. */
  protected request(path: string, signal: AbortSignal, body?: object, auth = this.bearer()): Promise<IncomingMessage> {
    const post = body && { method: 'POST', body: JSON.stringify(body) };
    return this.send(this.url + path, { ...post, headers: { 'content-type': 'application/json', ...auth }, signal });
  }

  private bearer(): Record<string, string> {
    return this.key ? { authorization: `Bearer ${this.key}` } : {};
  }
}
