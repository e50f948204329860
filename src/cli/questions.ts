import { OtherBranch } from '../engine/changes/branches';
import { byFile } from '../engine/changes/parts';
import type { Preview } from '../engine/changes/previews';
import type { Chat } from '../engine/chat';
import type { Files } from '../engine/ports/files';
import { messageOf } from '../engine/problem';
import { agentName } from '../engine/session/names';
import type { Approval } from '../protocol/events';
import { Always, type Rule } from '../protocol/permissions';
import { WISHES } from '../protocol/wishes';
import type { Keyboard } from './keyboard';
import { tell } from './output';
import { prepareChange } from './show-change';

const ALL = { kind: 'all' } as const;

/** Puts a chat's approvals and previews to the user, one at a time, whichever agent asks and whenever it does. */
export class Questions {
  private readonly unsubscribe: () => void;
  private readonly asked = new Set<string>();
  /** Ends once the question on screen needs no answer, as when its agent is stopped. */
  private present?: { id: string; controller: AbortController };
  private isDisposed = false;

  constructor(
    private readonly chat: Chat,
    private readonly files: Files,
    private readonly keyboard: Keyboard,
  ) {
    this.unsubscribe = chat.log.subscribe(({ type }) => {
      if (/^(approval|preview|work)\.|^(run|task)\.ended$/.test(type)) this.update();
    });
    this.update();
  }

  dispose(): void {
    this.isDisposed = true;
    this.unsubscribe();
    this.present?.controller.abort();
  }

  private update(): void {
    const { approvals, previews } = this.chat.log.state;
    const open = [...approvals.values(), ...previews.open()];
    const { present } = this;
    if (present && !open.some(({ id }) => id === present.id)) present.controller.abort();
    const next = open.find(({ id }) => !this.asked.has(id));
    if (present || !next || this.isDisposed) return;

    const controller = new AbortController();
    this.present = { id: next.id, controller };
    this.asked.add(next.id);
    // Work that is set aside opens a preview and closes it in the same breath.
    Promise.resolve()
      .then(() => ('changes' in next ? this.review(next, controller.signal) : this.ask(next, controller.signal)))
      .catch((error) => tell(messageOf(error), 'red'))
      .finally(() => {
        this.present = undefined;
        this.update();
      });
  }

  private async ask(approval: Approval, signal: AbortSignal): Promise<void> {
    const { id, sessionId, kind, subject, reason, rules = [], offersSandbox } = approval;
    const { chat } = this;
    const { approvals } = chat;
    const name = agentName(chat, sessionId);
    if (kind === 'question') {
      const answer = await this.interview(name, approval, signal);
      if (!signal.aborted) await approvals.answer(id, Boolean(answer), answer);
      return;
    }
    const words = ['yes', ...(rules.length ? ['always'] : []), ...(offersSandbox ? ['sandbox'] : []), 'no'];
    const others = words.slice(0, -1).map((word) => `[${word[0]}]${word.slice(1)}`);
    const options = kind === 'budget' ? '[y]es or [n]o' : `${others.join(', ')}, or [n]o and a reason`;
    const answer = await this.choose(`${reason} ${options}: `, words, signal, () => {
      if (kind !== 'budget') tell(`${name} ${WISHES[kind]}:`, 'bold');
      tell(subject, kind === 'budget' ? 'bold' : 'cyan');
      if (offersSandbox) tell('In the sandbox, commands are confined and run without asking.', 'dim');
    });
    if (answer?.choice === 'sandbox') {
      await chat.configure({ sandbox: true });
      // The sandbox may not start, or may not settle this.
      return signal.aborted ? undefined : this.ask({ ...approval, offersSandbox: false }, signal);
    }
    const always = answer?.choice === 'always' ? await this.askAlways(rules, signal) : undefined;
    if (answer?.choice === 'always' && !always) return signal.aborted ? undefined : this.ask(approval, signal);
    if (!signal.aborted)
      await approvals.answer(id, answer !== undefined && answer.choice !== 'no', answer?.reason, always);
  }

  private async askAlways(rules: Rule[], signal: AbortSignal): Promise<Always | undefined> {
    const patterns: string[] = [];
    for (const { tool, pattern = '*' } of rules) {
      const line = await this.keyboard.answer(
        `Allow ${tool} "${pattern}". Enter keeps it, or write another pattern: `,
        signal,
      );
      patterns.push(line?.trim() || pattern);
    }
    const where = await this.choose(
      'In this [c]hat, in this [p]roject, or [b]ack: ',
      ['chat', 'project', 'back'],
      signal,
    );
    const always = Always.safeParse({ scope: where?.choice, patterns });
    return always.data;
  }

  private async interview(name: string, { subject, choices = [] }: Approval, signal: AbortSignal): Promise<string> {
    const prompt = `${choices.length ? 'A number or your own words' : 'Your answer'} (Enter leaves it to the ${name}): `;
    const line = await this.keyboard.answer(prompt, signal, () => {
      tell(`${name} asks: ${subject}`, 'bold');
      for (const [index, choice] of choices.entries()) tell(`  ${index + 1}. ${choice}`, 'cyan');
    });
    const answer = line?.trim() ?? '';
    return choices[Number(/^(\d+)[.)]?$/.exec(answer)?.[1]) - 1] ?? answer;
  }

  private async review({ id, sessionId, changes }: Preview, signal: AbortSignal): Promise<void> {
    const { chat } = this;
    try {
      const diffs: (() => void)[] = [];
      // Whole, since the user accepts all of it.
      for (const file of byFile(changes).keys())
        diffs.push(await prepareChange({ file, ...(await chat.review.proposal(id, file)) }, this.files, Infinity));
      const prompt = 'Accept? [y]es, [n]o and a reason, or [a]ll from now on: ';
      const answer = await this.choose(prompt, ['yes', 'no', 'all'], signal, () => {
        tell(`${agentName(chat, sessionId)} proposes:`, 'bold');
        for (const tellDiff of diffs) tellDiff();
      });
      if (signal.aborted) return;
      if (!answer || answer.choice === 'no') return await chat.review.reject(id, ALL, answer?.reason);
      if (answer.choice === 'all') await chat.configure({ mode: 'apply' });
      await this.accept(id, signal);
    } catch (error) {
      if (signal.aborted) return;
      // Its author waits for a decision.
      await chat.review.reject(id, ALL, messageOf(error));
      throw error;
    }
  }

  private async accept(id: string, signal: AbortSignal): Promise<void> {
    const { review } = this.chat;
    const conflicts = await review.accept(id, ALL).catch(async (error) => {
      const again =
        error instanceof OtherBranch
          ? await this.choose(`${error.message} Apply them here? [y]es or [n]o: `, ['yes', 'no'], signal)
          : undefined;
      if (again?.choice !== 'yes') throw error;
      return review.accept(id, ALL, { onOtherBranch: true });
    });
    for (const { message } of conflicts) tell(`Not applied: ${message}`, 'yellow');
  }

  /** Asks until the line is one of the words or its first letter. Only a "no" may have more after it. */
  private async choose(
    prompt: string,
    words: string[],
    signal: AbortSignal,
    introduce?: () => void,
  ): Promise<{ choice: string; reason: string } | undefined> {
    let line = await this.keyboard.answer(prompt, signal, introduce);
    for (; line !== undefined; line = await this.keyboard.answer(prompt, signal)) {
      const [, word = '', reason = ''] = /^\s*([a-z]*)[\s,:.]*(.*)$/is.exec(line) ?? [];
      const choice = words.find((option) => [option, option[0]].includes(word.toLowerCase()));
      if (choice && (choice === 'no' || !reason)) return { choice, reason };
    }
    return undefined;
  }
}
