import type { Attachment } from '../../protocol/chips';
import type { Delta, Failure } from '../../protocol/events';
import type { Effort, ModelSettings } from '../../protocol/models';
import type { Block, Reply, ToolSpec, Usage } from '../../protocol/replies';

export type UserPart =
  | { type: 'text'; text: string }
  /** What went with the user's message. */
  | { type: 'attached'; text: string; attachment?: Attachment }
  | { type: 'result'; callId: string; text: string; failed: boolean; attachment?: Attachment };

/** A message never changes once made, so a provider may cache its wire form by identity. */
export type Message = { role: 'user'; parts: UserPart[] } | { role: 'assistant'; blocks: Block[] };

export interface ModelRequest {
  /** Without the provider's name. */
  model: string;
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
  maxOutputTokens: number;
  contextWindow: number;
  /** Missing for a model that has no levels, or should not think. */
  effort?: Effort;
  /** Whether the model can look at images. */
  images: boolean;
  /** The bytes of an attachment. */
  blob(id: string): Buffer;
}

export interface WebFindings {
  text: string;
  usage: Usage;
  /** In US dollars, on top of the tokens. */
  fee: number;
}

export interface ModelListing extends ModelSettings {
  id: string;
}

export interface Provider {
  readonly label: string;
  /** The variable that holds a key for it, if one does. */
  readonly keyInEnvironment?: string;
  /** It may lead a chat while the user has connected no provider. */
  readonly isPresumed?: boolean;
  /** Its models can be listed with no key, and without leaving the machine. */
  readonly isAtHand?: boolean;
  /** Why no request can be sent, such as a missing key. */
  obstacle(): Failure | undefined;
  /** Whether this model runs on the user's own machines. */
  isLocal(model: string): boolean;
  models(signal: AbortSignal): Promise<ModelListing[]>;
  /** Only where the provider knows more of a model than Tutti's table can. */
  describe?(model: string, signal: AbortSignal): Promise<ModelSettings>;
  /**
   * One attempt. Resolves only with a reply that the server ended; otherwise throws a `ModelProblem`. A delta without
   * text is a sign of life.
   */
  stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply>;
  /** Only where the provider has a search of its own. */
  searchWeb?(model: string, query: string, signal: AbortSignal): Promise<WebFindings>;
}
