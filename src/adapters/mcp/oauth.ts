import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  auth,
  computeScopeUnion,
  discoverOAuthProtectedResourceMetadata,
  type extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientMetadata,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { Secrets } from '../../engine/ports/mcp';
import { messageOf, Problem } from '../../engine/problem';
import { withTimeLimit } from '../../engine/stopping';
import { Turns } from '../../engine/turns';
import type { OAuthSettings } from '../../protocol/mcp';
import { accountKey, type Browser } from './account';

const AUTHORITY_MS = 30_000;

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

interface Stored {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
}

/** The user's account at one server. It is read afresh each time, since another window may have renewed the token. */
export class Account implements OAuthClientProvider {
  /** What the server asked for when it last refused a request. */
  challenge: Challenge = {};
  redirectUrl = 'http://localhost/callback';
  readonly sdkLogger = {};
  private readonly renewals = new Turns();
  private attempt?: { state: string; stored: Stored; verifier?: string; page?: URL };

  constructor(
    private readonly url: string,
    private readonly settings: OAuthSettings,
    private readonly secrets: Secrets,
    private readonly onSecret: (secret: string) => void,
  ) {}

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: 'Tutti',
      redirect_uris: [this.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: this.settings.clientSecret ? 'client_secret_post' : 'none',
      scope: this.settings.scope,
    };
  }

  state(): string {
    return this.attempt?.state ?? '';
  }

  async clientInformation(): Promise<StoredOAuthClientInformation | undefined> {
    const { clientId, clientSecret } = this.settings;
    const { client } = await this.read();
    return clientId ? { ...client, client_id: clientId, client_secret: clientSecret } : client;
  }

  saveClientInformation(client: StoredOAuthClientInformation): Promise<void> {
    return this.update({ client });
  }

  async tokens(): Promise<StoredOAuthTokens | undefined> {
    const { tokens } = await this.read();
    for (const secret of [tokens?.access_token, tokens?.refresh_token]) if (secret) this.onSecret(secret);
    return tokens;
  }

  saveTokens(tokens: StoredOAuthTokens): Promise<void> {
    return this.update({ tokens });
  }

  async discoveryState(): Promise<OAuthDiscoveryState | undefined> {
    return (await this.read()).discovery;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): Promise<void> {
    return this.update({ discovery });
  }

  async invalidateCredentials(scope: 'all' | 'client' | 'tokens' | 'verifier' | 'discovery'): Promise<void> {
    if (scope === 'all') await this.update({ client: undefined, tokens: undefined, discovery: undefined });
    else if (scope !== 'verifier') await this.update({ [scope]: undefined });
  }

  /** Only `signIn` opens a page. At any other time the request fails, and the user is asked first. */
  redirectToAuthorization(page: URL): void {
    if (this.attempt) this.attempt.page = page;
  }

  saveCodeVerifier(verifier: string): void {
    if (this.attempt) this.attempt.verifier = verifier;
  }

  codeVerifier(): string {
    return this.attempt?.verifier ?? '';
  }

  /**
   * For a request that was refused with this `Authorization` header. Calls take turns, since a refresh token is often
   * good only once, and a second try with it would sign the user out.
   */
  renew(refused: string | null | undefined): Promise<void> {
    return this.renewals.take(async () => {
      const tokens = await this.tokens();
      if (tokens && `Bearer ${tokens.access_token}` !== refused) return;
      // Without a token to renew, the client would register itself before the user has agreed to sign in.
      if (
        !tokens?.refresh_token ||
        (await auth(this, this.options(AbortSignal.timeout(AUTHORITY_MS)))) !== 'AUTHORIZED'
      )
        throw new UnauthorizedError();
    });
  }

  /** Whether the server says, unasked, where to sign in. */
  isOffered(signal: AbortSignal): Promise<boolean> {
    return withTimeLimit(AUTHORITY_MS, signal, (limited) =>
      discoverOAuthProtectedResourceMetadata(this.url, {}, this.options(limited).fetchFn),
    ).then(Boolean, () => false);
  }

  /** Takes the user through the server's own page. What was stored stays as it is unless that succeeds. */
  async signIn(browser: Browser, signal: AbortSignal): Promise<void> {
    const attempt: NonNullable<Account['attempt']> = { state: randomBytes(24).toString('base64url'), stored: {} };
    const { scope: asked, error } = this.challenge;
    // A server that wants more names only what is missing.
    const scope =
      error === 'insufficient_scope'
        ? computeScopeUnion(this.settings.scope, (await this.tokens())?.scope, asked)
        : (this.settings.scope ?? asked);
    const options = { ...this.options(signal), scope };
    const listener = http.createServer();
    this.attempt = attempt;
    try {
      await once(listener.listen(this.settings.callbackPort ?? 0, '127.0.0.1'), 'listening');
      const answered = answerAt(listener, attempt.state, signal);
      answered.catch(() => {});
      this.redirectUrl = await browser.reach(`http://localhost:${(listener.address() as AddressInfo).port}/callback`);
      await auth(this, options);
      await browser.open(checkedPage(attempt.page));
      const answer = await answered;
      const authorizationCode = answer.get('code');
      if (!authorizationCode) throw new Problem(`access was refused (${answer.get('error') ?? 'no code'})`);
      await auth(this, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
      await this.secrets.set(accountKey(this.url), JSON.stringify(attempt.stored));
    } catch (error) {
      signal.throwIfAborted();
      throw new Problem(`could not sign you in: ${messageOf(error)}.`);
    } finally {
      this.attempt = undefined;
      listener.close();
      listener.closeAllConnections();
    }
  }

  private options(signal: AbortSignal): Parameters<typeof auth>[1] {
    const fetchFn: FetchLike = (url, init) => fetch(url, { ...init, signal });
    return { serverUrl: this.url, resourceMetadataUrl: this.challenge.resourceMetadataUrl, fetchFn };
  }

  private async read(): Promise<Stored> {
    return this.attempt?.stored ?? JSON.parse((await this.secrets.get(accountKey(this.url))) ?? '{}');
  }

  private async update(change: Stored): Promise<void> {
    if (this.attempt) Object.assign(this.attempt.stored, change);
    else await this.secrets.set(accountKey(this.url), JSON.stringify({ ...(await this.read()), ...change }));
  }
}

/** The server chooses this address, and the system would open any kind, such as a program's. */
function checkedPage(page: URL | undefined): URL {
  const isLocal = page?.protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(page.hostname);
  if (!page || (page.protocol !== 'https:' && !isLocal)) throw new Problem('its sign-in page is not an https address');
  return page;
}

/** Waits for the browser to come back. Any page can call a local port, so only an answer with the state counts. */
function answerAt(listener: http.Server, state: string, signal: AbortSignal): Promise<URLSearchParams> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    listener.on('request', (request, response) => {
      const answer = new URLSearchParams(request.url?.split('?')[1]);
      const isOurs = answer.get('state') === state;
      response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain; charset=utf-8' });
      if (isOurs) response.end('You can close this page and go back to Tutti.', () => resolve(answer));
      else response.end();
    });
  });
}
