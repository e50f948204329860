import type { Chat } from '../engine/chat';
import { firstLine } from '../engine/wording';
import { count } from '../protocol/count';
import type { BusEvent, EventOf } from '../protocol/events';
import { chipLabel } from '../protocol/mentions';
import type { TeamMessage, Todo } from '../protocol/team';
import { agentLabel, liveRows } from './agent-tree';
import { endLine, print, printPiece, type Style, styled, tell } from './output';
import type { Screen } from './screen';

const TODO_MARKS: Record<Todo['status'], string> = { pending: '[ ]', active: '[>]', done: '[x]', blocked: '[!]' };
/** Where there is a live tree, a child's looking around shows there and leaves no line behind. */
const LOOKING = new Set(['read', 'glob', 'grep', 'find_tools']);
/** What these do is printed in full by other means. */
const SELF_EVIDENT = new Set(['todo', 'question', 'post', 'ask_parent']);
const TICK_MS = 1000;

/** Prints the lead's words as they stream, and a line for each step of the team. Gives a function that ends this. */
export function showProgress(chat: Chat, screen?: Screen): () => void {
  const { state } = chat.log;
  const toolNames = new Map<string, string>();
  /** Specialists that the user addressed by name. Their words are the answer. */
  const addressed = new Set<string>();
  const step = (sessionId: string, text: string, style: Style = 'dim'): void =>
    tell(sessionId === chat.id ? text : `  ${agentLabel(chat, sessionId)}: ${text}`, style);

  const show = (event: BusEvent): void => {
    switch (event.type) {
      case 'reply.delta':
        if (event.sessionId === chat.id && event.kind === 'text') printPiece(event.text);
        break;
      case 'reply':
        if (event.sessionId === chat.id) endLine();
        // Whole, since the lead or another specialist may be speaking too.
        if (addressed.has(event.sessionId))
          for (const block of event.blocks) if (block.type === 'text' && block.text.trim()) print(block.text.trim());
        break;
      case 'reply.retried':
        if (event.sessionId === chat.id) endLine();
        step(event.sessionId, `${event.message} Trying again in ${Math.ceil(event.waitMs / 1000)} s.`, 'yellow');
        break;
      case 'reply.awaited':
        step(event.sessionId, `Waiting for ${event.model} to answer.`);
        break;
      case 'model.changed':
        if (event.sessionId === chat.id) endLine();
        step(event.sessionId, event.message, 'yellow');
        break;
      case 'tool.started': {
        toolNames.set(event.callId, event.name);
        const isInTree = screen && event.sessionId !== chat.id && LOOKING.has(event.name);
        if (!isInTree && !SELF_EVIDENT.has(event.name))
          step(event.sessionId, `· ${event.name} ${firstLine(event.subject)}`);
        break;
      }
      case 'tool.finished': {
        const { sessionId, callId, status, detail } = event;
        if (status !== 'done' && status !== 'stopped' && detail?.kind !== 'task')
          step(sessionId, `  ${toolNames.get(callId)}: ${whatWentWrong(event)}`, 'yellow');
        toolNames.delete(callId);
        break;
      }
      case 'check.ended':
        step(
          event.sessionId,
          `· check ${firstLine(event.command)}: ${event.exitCode === 0 ? 'passed' : 'failed'}`,
          event.exitCode === 0 ? 'dim' : 'yellow',
        );
        break;
      case 'task.started':
        if (state.requests.includes(event.callId)) addressed.add(event.sessionId);
        break;
      case 'task.ended': {
        const { sessionId, outcome, receipt } = event;
        const named = receipt.replace(state.session(sessionId).agent, () => agentLabel(chat, sessionId));
        addressed.delete(sessionId);
        tell(`  ${named.replaceAll('\n', '\n    ')}`, outcome === 'completed' ? 'dim' : 'yellow');
        break;
      }
      case 'inbox.posted':
        tellMessage(event, chat);
        for (const { chip, problem } of event.attached ?? [])
          if (problem && event.from === 'user') tell(`${chipLabel(chip)}: ${problem}`, 'yellow');
        break;
      case 'todos.set':
        for (const { status, text } of event.todos) tell(`${TODO_MARKS[status]} ${firstLine(text, 200)}`, 'dim');
        break;
      case 'context.pruned':
        step(event.sessionId, 'Cleared old tool output to make room.');
        break;
      case 'context.compacting':
        step(event.sessionId, 'Compacting…');
        break;
      case 'context.compacted': {
        const after = count(state.session(event.sessionId).conversation.gauge.tokens, 'token');
        step(event.sessionId, `Compacted from ${event.tokensBefore.toLocaleString('en-US')} to ${after}.`);
        break;
      }
      case 'context.unchanged':
      case 'notice':
        step(event.sessionId, event.message, 'yellow');
        break;
      case 'run.ended':
        if (event.sessionId === chat.id) endLine();
        break;
    }
  };

  const unsubscribe = chat.log.subscribe((event) => {
    show(event);
    screen?.drawSoon();
  });
  if (!screen) return unsubscribe;
  screen.status = (columns, mostRows) => liveRows(chat, columns, mostRows).map((row) => styled('cyan', row));
  const clock = setInterval(() => chat.busy && screen.drawSoon(), TICK_MS).unref();
  return () => {
    unsubscribe();
    clearInterval(clock);
  };
}

function whatWentWrong({ detail, text }: EventOf<'tool.finished'>): string {
  if (detail?.kind === 'command' && detail.takeover)
    return `It needs a person. Run it in another terminal, in ${detail.takeover.cwd}:\n    ${detail.takeover.command}`;
  if (detail?.kind === 'command') return text.split('\n').at(-1) ?? '';
  const line = firstLine(detail?.kind === 'plan' ? (text.split(/<\/?tutti>/).at(-2) ?? text) : text, 300);
  // A last sentence that leads into further lines makes no sense without them.
  return line.replace(/(?<=\.) [^.]*:$/, '');
}

/** What agents say to each other. Briefs and results show as their calls and receipts. */
function tellMessage({ from, to, channel, intent, text }: TeamMessage, chat: Chat): void {
  if (channel === 'task.reassign') tell(`  ${firstLine(text, 300)}`, 'yellow');
  if (intent !== 'finding' && intent !== 'question' && intent !== 'answer') return;
  const reader = intent === 'finding' ? `#${channel}` : to.map((id) => agentLabel(chat, id)).join(', ');
  tell(`  ${agentLabel(chat, from)} → ${reader}: ${firstLine(text, 300)}`, 'dim');
}
