import { createHash } from 'node:crypto';
import { count } from '../../protocol/count';
import { type McpDefinition, type McpInput, McpOffer, type McpState, type McpTarget } from '../../protocol/mcp';
import type { Ports } from '../ports';
import type { McpConnection } from '../ports/mcp';
import { messageOf, Problem } from '../problem';
import { TimeLimit, untilSettled, withTimeLimit } from '../stopping';
import { clip, defused } from '../wording';
import { NeedsUser } from './needs-user';
import { SessionLost } from './session-lost';
import { targetOf, variablesIn } from './variables';

/** A first `npx` has to download the server. */
const START_MS = 60_000;
const SILENCE_MS = 600_000;
const LISTING_MS = 1000;
const SIGN_IN_MS = 300_000;
const SHORTEST_SECRET = 6;
const LONGEST_FAILURE = 2000;

/** What the tools need of a server. The editor's own tools are one too. */
export interface ToolSource {
  readonly name: string;
  readonly state: McpState;
  /** Why it last failed, as a sentence. */
  readonly problem?: string;
  /** As last seen, perhaps in an earlier window. */
  readonly offer?: McpOffer;
  /** Starts the server if need be, and works with it. What it gives back or throws holds none of its secrets. */
  use<Result>(signal: AbortSignal, work: (connection: McpConnection) => Promise<Result>): Promise<Result>;
}

interface Life {
  controller: AbortController;
  connection: Promise<McpConnection>;
}

export function keyOf(definition: McpDefinition): string {
  return createHash('sha256').update(JSON.stringify(definition)).digest('hex');
}

/** One server, shared by all the chats of a host. It starts when it is first used, and again after it has died. */
export class McpServer implements ToolSource {
  readonly name: string;
  state: McpState = 'idle';
  problem?: string;
  offer?: McpOffer;
  private readonly key: string;
  private readonly secrets = new Set<string>();
  private life?: Life;
  private isStale = false;
  private listing: Promise<void> = Promise.resolve();

  constructor(
    readonly definition: McpDefinition,
    private readonly ports: Ports,
  ) {
    this.name = definition.name;
    this.key = keyOf(definition);
    this.offer = McpOffer.safeParse(ports.mcp.remembered(this.key)).data;
  }

  async use<Result>(
    signal: AbortSignal,
    work: (connection: McpConnection) => Promise<Result>,
    mayRetry = true,
  ): Promise<Result> {
    try {
      signal.throwIfAborted();
      this.life ??= this.start();
      const { connection: starting, controller } = this.life;
      // Others may be waiting for the same start, so one caller's stop ends only its own wait.
      const ready = starting.then((connection) =>
        this.listIfStale(connection, controller.signal).then(() => connection),
      );
      await untilSettled(ready, signal);
      signal.throwIfAborted();
      const connection = await ready;
      const result = await work(connection);
      await untilSettled(this.listIfStale(connection, controller.signal), signal);
      return this.hidden(result);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SessionLost && mayRetry) return this.use(signal, work, false);
      throw this.failure(error);
    }
  }

  /** Starts it, and takes the user through whatever it needs of them; with `evenForCalls`, what it would need later. */
  async signIn(signal: AbortSignal, need?: NeedsUser, { evenForCalls = false } = {}): Promise<void> {
    for (const met = new Set<string>(); ; ) {
      try {
        if (need) await this.meet(need, signal);
        return await this.use(signal, async (connection) =>
          evenForCalls ? connection.requireAccount?.(signal) : undefined,
        );
      } catch (error) {
        if (!(error instanceof NeedsUser) || met.has(error.message)) throw error;
        met.add(error.message);
        need = error;
      }
    }
  }

  /** Forgets the tokens and the values that the user gave. */
  async signOut(): Promise<void> {
    const { mcp } = this.ports;
    await this.stop();
    const target = await this.target().catch(() => undefined);
    if (target && target.type !== 'stdio') await mcp.signOut(target.url);
    for (const { kind, name } of variablesIn(this.definition.settings))
      if (kind === 'input') await mcp.secrets.set(this.inputKey(name), undefined);
  }

  async stop(): Promise<void> {
    const { life } = this;
    this.life = undefined;
    this.state = 'idle';
    this.problem = undefined;
    life?.controller.abort(new Problem('was stopped.'));
    await life?.connection.then((connection) => connection.close()).catch(() => {});
  }

  private async meet(need: NeedsUser, signal: AbortSignal): Promise<void> {
    try {
      await withTimeLimit(SIGN_IN_MS, signal, need.resolve);
    } catch (error) {
      signal.throwIfAborted();
      throw this.failure(error instanceof TimeLimit ? new Problem('waited five minutes for you. Try again.') : error);
    }
    await this.stop();
  }

  private start(): Life {
    const controller = new AbortController();
    const endAs = (state: McpState, problem?: string): void => {
      if (this.life?.controller !== controller) return;
      this.life = undefined;
      this.state = state;
      this.problem = problem;
    };
    this.state = 'starting';
    this.problem = undefined;
    const connection = this.connect(controller.signal, () => endAs('idle'));
    connection.then(
      () => {
        if (this.life?.controller === controller) this.state = 'running';
      },
      (error) => endAs(error instanceof NeedsUser ? 'needsUser' : 'failed', this.failure(error).message),
    );
    return { controller, connection };
  }

  private async connect(stopped: AbortSignal, onClosed: () => void): Promise<McpConnection> {
    const { timeout } = this.definition.settings;
    const limit = timeout ?? START_MS;
    let isUp = false;
    const parts = {
      roots: this.ports.roots,
      timeoutMs: timeout ?? SILENCE_MS,
      onSecret: (secret: string) => this.keepSecret(secret),
      onClosed: () => isUp && onClosed(),
      onChanged: () => {
        this.isStale = true;
      },
    };
    const target = await this.target();
    return withTimeLimit(limit, stopped, async (signal) => {
      const connection = await this.ports.mcp.connect(target, parts, signal);
      try {
        await this.list(connection, signal);
      } catch (error) {
        await connection.close();
        throw error;
      }
      isUp = true;
      return connection;
    }).catch((error) => {
      throw error instanceof TimeLimit ? new Problem(`did not start within ${limit / 1000} s.`) : error;
    });
  }

  /** Asked for only when it is wanted, so a server that announces changes without end costs nothing. */
  private listIfStale(connection: McpConnection, signal: AbortSignal): Promise<void> {
    // If the list is slow or cannot be had, the one before it still serves.
    if (this.isStale) this.listing = untilSettled(this.list(connection, signal), AbortSignal.timeout(LISTING_MS));
    return this.listing;
  }

  private async list(connection: McpConnection, signal: AbortSignal): Promise<void> {
    this.isStale = false;
    const offer = this.hidden(await connection.offer(signal));
    if (JSON.stringify(offer) === JSON.stringify(this.offer)) return;
    this.offer = offer;
    this.ports.mcp.remember(this.key, offer);
  }

  private target(): Promise<McpTarget> {
    return targetOf(this.definition, {
      ports: this.ports,
      input: (input) => this.valueFor(input),
      onSecret: (secret) => this.keepSecret(secret),
    });
  }

  /** A value belongs to the whole definition, so that no other one, nor this one once changed, can borrow it. */
  private inputKey(id: string): string {
    return `mcp.input.v1 ${this.key} ${id}`;
  }

  private async valueFor(input: McpInput): Promise<string> {
    const { mcp } = this.ports;
    const value = await mcp.secrets.get(this.inputKey(input.id));
    if (value !== undefined) return value;
    throw new NeedsUser(`needs a value from you: ${input.description ?? input.id}.`, async (signal) => {
      const given = await mcp.ask(this.name, input, signal);
      if (given === undefined) throw new Problem(`got no value for "${input.id}".`);
      await mcp.secrets.set(this.inputKey(input.id), given);
    });
  }

  private keepSecret(secret: string): void {
    if (secret.length >= SHORTEST_SECRET) this.secrets.add(secret).add(encodeURIComponent(secret));
  }

  /** Servers repeat their keys in errors and results, and those go to the log, the panel and the model. */
  hidden<Value>(value: Value): Value {
    if (!this.secrets.size || value === undefined) return value;
    const longestFirst = [...this.secrets].sort((left, right) => right.length - left.length);
    const hide = (text: string): string =>
      longestFirst.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
    return JSON.parse(JSON.stringify(value), (key, part) =>
      typeof part === 'string' && key !== 'data' && key !== 'name' && key !== 'type' ? hide(part) : part,
    );
  }

  private failure(error: unknown): Problem {
    const message = clip(this.hidden(`The MCP server "${this.name}" ${defused(messageOf(error))}`), LONGEST_FAILURE);
    return error instanceof NeedsUser ? new NeedsUser(message, error.resolve) : new Problem(message);
  }
}

const STATES: Record<McpState, string> = {
  idle: 'starts when needed',
  starting: 'starting',
  running: 'running',
  needsUser: 'waits for you',
  failed: 'failed',
};

/** For the user's list of servers. */
export function statusOf({ state, offer, problem }: ToolSource): string {
  const has = offer ? [count(offer.tools.length, 'tool'), count(offer.prompts.length, 'prompt')] : [];
  return problem ?? [STATES[state], ...has].join(', ');
}
