import type { Attached } from '../../protocol/chips';
import type { EventOf } from '../../protocol/events';
import type { Call, Reply } from '../../protocol/replies';
import { Gauge, tokensIn, tokensOf, tokensOfAll } from '../context/tokens';
import type { Message, UserPart } from '../ports/models';
import { textOf } from './blocks';

const UNKNOWN_RESULT = 'The run was interrupted before this call had a result. Check what it did before repeating it.';
const CLEARED = '[Old output, cleared to make room.]';
/** Clearing a shorter result would save next to nothing. */
const SHORTEST_CLEARED = 300;

export type Cut = EventOf<'context.pruned' | 'context.compacted'>;

/** What pruning and compaction must know of a message or a result. */
interface Marks {
  /** Never pruned, and restated whole by a compaction, unless a later text has the same key. */
  kept?: string;
  /** Said by the user or, to a child, by its parent. */
  isInstruction?: boolean;
  /** Never pruned, since calling the tool again would not bring it back. */
  isUnique?: boolean;
}

/** A text, and where in the history it stands. */
export interface Passage {
  text: string;
  position: number;
}

/**
 * All that a session has said and been told, and the part of it that its model is sent. Within an epoch that part
 * only grows, so each request extends the last.
 */
export class Conversation {
  /** Whole, whatever was pruned or summarised. Only a rewind shortens it. */
  readonly history: Message[] = [];
  epoch?: Pick<EventOf<'epoch.started'>, 'model' | 'system' | 'tools'>;
  /** The estimated size of the system prompt and the tools. */
  fixedTokens = 0;
  instructions: Passage[] = [];
  private kept: (Passage & { key: string; isResult: boolean })[] = [];
  /** Each with the history's length when it was made. */
  private cuts: { cut: Cut; madeAt: number }[] = [];
  /** Thinking is signed together with all that came before it, so it cannot follow into a new epoch. */
  private thinkingFrom = 0;
  private attachmentsFrom = 0;
  private readonly unprunable = new WeakSet<UserPart>();
  private readonly ownGauge = new Gauge();
  /** Made again only when it is asked for, so that opening a long chat does not pay for each of its epochs. */
  private sent?: Message[];
  /** The latest reply's calls, until all of them have a result. */
  private calls: Call[] = [];
  private readonly results = new Map<string, UserPart>();
  /** The latest count of the provider's that the gauge has not had, and how long the history was then. */
  private uncounted?: { usage: Reply['usage']; position: number };

  get messages(): readonly Message[] {
    return this.sent ?? this.rebuild();
  }

  get gauge(): Pick<Gauge, 'tokens' | 'scale'> {
    if (!this.sent) this.rebuild();
    return this.ownGauge;
  }

  get compaction(): EventOf<'context.compacted'> | undefined {
    const found = this.cuts.findLast(({ cut }) => cut.type === 'context.compacted')?.cut;
    return found?.type === 'context.compacted' ? found : undefined;
  }

  /** Where the messages that are sent as they were, and not in a summary, begin. */
  get start(): number {
    return this.compaction?.upTo ?? 0;
  }

  /** The kept texts that the model has, by key. */
  keptTexts(): Map<string, Passage & { isResult: boolean }> {
    const { start, compaction } = this;
    const held = this.kept.filter(({ key, position }) => position >= start || compaction?.kept.includes(key));
    return new Map(held.map((passage) => [passage.key, passage]));
  }

  /** The messages from `start` on, as they would be sent in a new epoch with the results before `prunedTo` cleared. */
  recent(prunedTo = this.cuts.at(-1)?.cut.upTo ?? 0, thinkingFrom = this.history.length): Message[] {
    const { start } = this;
    return this.history.slice(start).map((message, index) => {
      const position = start + index;
      if (message.role === 'user')
        return { ...message, parts: message.parts.map((part) => this.partAsSent(part, position, prunedTo)) };
      if (position >= thinkingFrom) return message;
      return { ...message, blocks: message.blocks.filter(({ type }) => type !== 'thinking') };
    });
  }

  startEpoch({ model, system, tools, dropAttachments }: EventOf<'epoch.started'>): void {
    this.epoch = { model, system, tools };
    this.fixedTokens = tokensIn(system + JSON.stringify(tools));
    if (dropAttachments) this.attachmentsFrom = this.history.length;
    this.dropThinking();
  }

  cut(cut: Cut): void {
    this.cuts.push({ cut, madeAt: this.history.length });
    this.dropThinking();
  }

  /** Goes back to when the history was this long. Later cuts go too, since a summary may tell of what is forgotten. */
  rewind(length: number): void {
    this.history.length = length;
    this.instructions = this.instructions.filter(({ position }) => position < length);
    this.kept = this.kept.filter(({ position }) => position < length);
    this.cuts = this.cuts.filter(({ madeAt }) => madeAt <= length);
    this.thinkingFrom = Math.min(this.thinkingFrom, length);
    this.attachmentsFrom = Math.min(this.attachmentsFrom, length);
    this.sent = this.uncounted = undefined;
  }

  hasAttachments(): boolean {
    return this.messages.some(
      (message) => message.role === 'user' && message.parts.some((part) => part.type !== 'text' && part.attachment),
    );
  }

  /** The text of the model's latest reply. */
  lastWords(): string {
    return textOf(this.history.findLast((message) => message.role === 'assistant')?.blocks ?? []);
  }

  addText(text: string, marks: Marks = {}): void {
    const part: UserPart = { type: 'text', text };
    this.mark(part, marks);
    this.add({ role: 'user', parts: [part] });
  }

  /** Only a file can be had again, so only that may be pruned. */
  addAttached({ chip, text, attachment }: Attached): void {
    const part: UserPart = { type: 'attached', text, attachment };
    this.mark(part, { isUnique: chip.kind !== 'file' });
    this.add({ role: 'user', parts: [part] });
  }

  /** Words of the user's that the model gets inside a tool's result: an answer, or the reason for a refusal. */
  addInstruction(text: string): void {
    this.instructions.push({ text, position: this.history.length });
  }

  addReply({ blocks, usage }: Pick<Reply, 'blocks' | 'usage'>): void {
    if (this.sent) this.ownGauge.correct(usage);
    else this.uncounted = { usage, position: this.history.length };
    if (blocks.every((block) => block.type === 'thinking' || (block.type === 'text' && !block.text.trim()))) return;
    this.add({ role: 'assistant', blocks });
    this.calls = blocks.filter((block) => block.type === 'call');
  }

  /** Results may come in any order, and are sent in the order of their calls. */
  addResult(result: Extract<UserPart, { type: 'result' }>, marks: Marks = {}): void {
    this.mark(result, marks);
    this.results.set(result.callId, result);
    if (this.results.size >= this.calls.length) this.closeCalls();
  }

  /** Gives each call that lacks one a result, however the run ended. */
  closeCalls(): void {
    const parts = this.calls.map(
      ({ id }): UserPart => this.results.get(id) ?? { type: 'result', callId: id, text: UNKNOWN_RESULT, failed: true },
    );
    if (parts.length) this.add({ role: 'user', parts });
    this.calls = [];
    this.results.clear();
  }

  private add(message: Message): void {
    this.history.push(message);
    if (this.sent) this.send(this.sent, message);
  }

  private send(sent: Message[], message: Message): void {
    sent.push(message);
    this.ownGauge.add(tokensOf(message));
  }

  private mark(part: UserPart, { kept, isInstruction, isUnique }: Marks): void {
    const { text, type } = part;
    if (kept) this.kept.push({ text, position: this.history.length, key: kept, isResult: type === 'result' });
    if (isInstruction) this.addInstruction(text);
    if (kept || isInstruction || isUnique) this.unprunable.add(part);
  }

  private dropThinking(): void {
    this.thinkingFrom = this.history.length;
    this.sent = this.uncounted = undefined;
  }

  private partAsSent(part: UserPart, position: number, prunedTo: number): UserPart {
    if (part.type === 'text') return part;
    const isBulky = part.attachment || part.text.length >= SHORTEST_CLEARED;
    if (position < prunedTo && isBulky && !this.unprunable.has(part))
      return { ...part, text: CLEARED, attachment: undefined };
    return position < this.attachmentsFrom ? { ...part, attachment: undefined } : part;
  }

  private rebuild(): Message[] {
    const { compaction, start, uncounted } = this;
    const sent: Message[] = compaction ? [{ role: 'user', parts: [{ type: 'text', text: compaction.text }] }] : [];
    this.ownGauge.restart(this.fixedTokens + tokensOfAll(sent));
    for (const [index, message] of this.recent(undefined, this.thinkingFrom).entries()) {
      if (start + index === uncounted?.position) this.ownGauge.correct(uncounted.usage);
      this.send(sent, message);
    }
    this.sent = sent;
    return sent;
  }
}
