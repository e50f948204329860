// Loaded on first use, since the official client is large.
import { pathToFileURL } from 'node:url';
import {
  type AuthProvider,
  Client,
  extractWWWAuthenticateParams,
  type FetchLike,
  ProtocolError,
  type RequestOptions,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type Transport,
} from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import { NeedsUser } from '../../engine/mcp/needs-user';
import { SessionLost } from '../../engine/mcp/session-lost';
import type { McpClientParts, McpConnection, Secrets } from '../../engine/ports/mcp';
import { messageOf, Problem } from '../../engine/problem';
import { untilSettled } from '../../engine/stopping';
import type { McpContent, McpOffer, McpResult, McpTarget } from '../../protocol/mcp';
import type { Browser } from './account';
import { fromBlock, fromResource, fromToolResult, listOffer, listResources } from './content';
import { HttpTransport, STREAM_ENDED } from './http';
import { Account } from './oauth';
import { SupervisedTransport } from './stdio';

const MOST_PAGES = 1000;
const FAREWELL_MS = 300;
const PING_MS = 5000;
const TURNED_DOWN = [400, 404, 405];

interface SignInParts {
  secrets: Secrets;
  browser: Browser;
}

/** Nearly every server takes the first. The second is for one that knows only the 2026 protocol. */
type Way = 'handshake' | 'discovery' | 'sse';
const WAYS: Record<McpTarget['type'], Way[]> = {
  stdio: ['handshake', 'discovery'],
  http: ['handshake', 'discovery', 'sse'],
  sse: ['sse'],
};

export async function connect(
  target: McpTarget,
  parts: McpClientParts & SignInParts,
  signal: AbortSignal,
): Promise<McpConnection> {
  let firstFailure: unknown;
  for (const way of WAYS[target.type]) {
    const connection = new Connection(target, parts, way);
    try {
      await connection.open(signal);
      return connection;
    } catch (error) {
      const failure = connection.explain(error, signal);
      await connection.close();
      if (failure instanceof NeedsUser) throw failure;
      firstFailure ??= failure;
      if (signal.aborted || !(error instanceof ProtocolError || connection.wasTurnedDown)) break;
    }
  }
  throw firstFailure;
}

function isTimeout(error: unknown): boolean {
  return (error as { code?: unknown }).code === SdkErrorCode.RequestTimeout;
}

class Connection implements McpConnection {
  private readonly client: Client;
  private readonly account?: Account;
  private transport?: Transport;
  /** Of the server's latest answer over HTTP. */
  private status = 0;
  private wantsAccount = false;

  constructor(
    private readonly target: McpTarget,
    private readonly parts: McpClientParts & SignInParts,
    private readonly way: Way,
  ) {
    const changed = { autoRefresh: false, debounceMs: 0, onChanged: parts.onChanged };
    this.client = new Client(
      { name: 'tutti', version },
      {
        // A remote server has no use for local paths.
        capabilities: target.type === 'stdio' ? { roots: {} } : {},
        listChanged: { tools: changed, prompts: changed },
        listMaxPages: MOST_PAGES,
        versionNegotiation: { mode: way === 'discovery' ? 'auto' : 'legacy' },
        logger: {},
      },
    );
    if (target.type === 'stdio') {
      const roots = parts.roots.map(({ name, path }) => ({ name, uri: pathToFileURL(path).href }));
      this.client.setRequestHandler('roots/list', () => ({ roots }));
    } else if (target.oauth && !Object.keys(target.headers).some((name) => /^authorization$/i.test(name))) {
      this.account = new Account(target.url, target.oauth, parts.secrets, parts.onSecret);
    }
  }

  /** The server is there, but may speak in another way. */
  get wasTurnedDown(): boolean {
    return TURNED_DOWN.includes(this.status);
  }

  async open(signal: AbortSignal): Promise<void> {
    this.transport = this.makeTransport();
    const opening = this.client.connect(this.transport, { signal, timeout: this.parts.timeoutMs });
    // Not every step of connecting heeds the signal.
    await untilSettled(opening, signal);
    signal.throwIfAborted();
    await opening;
    this.client.onclose = this.parts.onClosed;
    // Over the older SSE all answers come by one stream, and a new stream is a new session.
    this.client.onerror = (error) => void (error instanceof SseError && this.close());
  }

  offer(signal: AbortSignal): Promise<McpOffer> {
    return this.request(signal, (options) => listOffer(this.client, options));
  }

  call(name: string, input: object, onProgress: (text: string) => void, signal: AbortSignal): Promise<McpResult> {
    return this.request(signal, async (options) => {
      const result = await this.client.callTool(
        { name, arguments: { ...input } },
        {
          ...options,
          resetTimeoutOnProgress: true,
          onprogress: ({ progress, total, message }) =>
            onProgress(message ?? [progress, total ?? []].flat().join(' of ')),
        },
      );
      return fromToolResult(result);
    });
  }

  resource(uri: string | undefined, signal: AbortSignal): Promise<McpContent[]> {
    return this.request(signal, async (options) =>
      uri
        ? (await this.client.readResource({ uri }, options)).contents.map(fromResource)
        : listResources(this.client, options),
    );
  }

  prompt(name: string, values: Record<string, string>, signal: AbortSignal): Promise<McpContent[]> {
    return this.request(signal, async (options) => {
      const { messages } = await this.client.getPrompt({ name, arguments: values }, options);
      return messages.flatMap(({ content }) => fromBlock(content));
    });
  }

  async requireAccount(signal: AbortSignal): Promise<void> {
    const { account } = this;
    if (account && !(await account.tokens()) && (await account.isOffered(signal))) throw this.signInTo(account);
  }

  async close(): Promise<void> {
    const { transport } = this;
    if (transport instanceof HttpTransport)
      await untilSettled(transport.terminateSession(), AbortSignal.timeout(FAREWELL_MS));
    await Promise.allSettled([this.client.close(), transport?.close()]);
  }

  /** What went wrong, in words that follow the server's name. */
  explain(error: unknown, signal: AbortSignal): unknown {
    const { transport, account, status, parts } = this;
    const program = transport instanceof SupervisedTransport ? transport : undefined;
    if (signal.aborted) return signal.reason;
    if (error instanceof Problem) return error;
    if (program?.ending) return new Problem(program.ending);
    if (account && this.wantsAccount) return this.signInTo(account);
    const { code } = error as { code?: unknown };
    if (code === STREAM_ENDED || code === SdkErrorCode.ConnectionClosed)
      return new Problem('broke off the connection before it answered.');
    if (error instanceof ProtocolError) return new Problem(`answered with an error: ${error.message}`);
    if (isTimeout(error))
      return new Problem(`did not answer within ${parts.timeoutMs / 1000} s.${program?.lastWords() ?? ''}`);
    if (code === SdkErrorCode.ListPaginationExceeded)
      return new Problem(`sent a list of more than ${MOST_PAGES} pages. Have it offer less.`);
    if (status === 401 || status === 403) return new Problem(`refused access (${status}). Check its headers.`);
    if (status >= 400) return new Problem(`answered with HTTP status ${status}.`);
    const cause = error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message})` : '';
    return new Problem(`failed: ${messageOf(error)}${cause}.`);
  }

  private signInTo(account: Account): NeedsUser {
    return new NeedsUser('needs you to sign in.', (waiting) => account.signIn(this.parts.browser, waiting));
  }

  private async request<Result>(
    signal: AbortSignal,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await send({ signal, timeout: this.parts.timeoutMs });
    } catch (error) {
      const failure = this.explain(error, signal);
      const isTurnedDown = error instanceof SdkHttpError && TURNED_DOWN.includes(error.status);
      if (!signal.aborted && isTimeout(error) && !(await this.answers())) await this.close();
      if (signal.aborted || !isTurnedDown) throw failure;
      await this.close();
      throw new SessionLost(messageOf(failure));
    }
  }

  /** Whether only one call is slow, and not the whole server stuck. */
  private answers(): Promise<boolean> {
    return this.client.ping({ timeout: Math.min(this.parts.timeoutMs, PING_MS) }).then(
      () => true,
      (error) => !isTimeout(error),
    );
  }

  private makeTransport(): Transport {
    const { target, account } = this;
    if (target.type === 'stdio') return new SupervisedTransport(target);
    const url = new URL(target.url);
    const sentWith = new WeakMap<Response, string | null>();
    const watched: FetchLike = async (address, init) => {
      const response = await fetch(address, init);
      // The stream for notifications is optional.
      if (this.way === 'sse' || init?.method === 'POST') this.note(response);
      if (response.status === 401) sentWith.set(response, new Headers(init?.headers).get('authorization'));
      return response;
    };
    // Given the account itself, the client would renew a token once for each call, and show the authority our headers.
    const authProvider: AuthProvider | undefined = account && {
      token: async () => (await account.tokens())?.access_token,
      onUnauthorized: ({ response }) => account.renew(sentWith.get(response)),
    };
    const options = { authProvider, fetch: watched, requestInit: { headers: target.headers } };
    return this.way === 'sse' ? new SSEClientTransport(url, options) : new HttpTransport(url, options);
  }

  private note(response: Response): void {
    const challenge = extractWWWAuthenticateParams(response);
    this.status = response.status;
    this.wantsAccount = response.status === 401 || challenge.error === 'insufficient_scope';
    if (this.account && this.wantsAccount) this.account.challenge = challenge;
  }
}
