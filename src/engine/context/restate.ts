import { count } from '../../protocol/count';
import type { Run } from '../agent/run';
import { partsOf } from '../changes/parts';
import { type Plan, whyNotRun } from '../plans/plans';
import type { Conversation, Passage } from '../session/conversation';
import { defused, firstLine, listOf } from '../wording';
import { showNotes } from './notes';
import { BYTES_PER_TOKEN, tokensIn } from './tokens';
import { withoutMiddle } from './truncate';

/** Shares of the space that the window has for the conversation. */
const INSTRUCTIONS_SHARE = 0.2;
const QUOTES_SHARE = 0.08;
const LOADED_SHARE = 0.2;
const NOTES_SHARE = 0.08;
const MOST_INSTRUCTION_TOKENS = 30_000;
const MOST_FILES = 50;
const TOKENS_PER_FRAME = 10;
/** The model that will read an imported chat is not known, so this suits a small one. */
const IMPORTED_SPACE = 20_000;

interface Restatement {
  text: string;
  /** The keys of the kept texts in it. */
  kept: string[];
}

interface Material {
  upTo: number;
  summary: string;
  quotes: string[];
  /** In estimated tokens. */
  space: number;
}

/** What stands in for the first `upTo` messages. All but the summary comes from the log, so no model can lose or bend it. */
export function restate(run: Run, material: Material): Restatement {
  const { upTo, space } = material;
  const { conversation } = run.chat.log.state.session(run.sessionId);
  const recall = run.tools.some(({ name }) => name === 'recall') ? ' The recall tool searches the whole of it.' : '';
  const held = [...conversation.keptTexts()].filter(([, { position }]) => position < upTo);
  const loaded = held.filter(([, { isResult }]) => isResult).reverse();
  const fitting = takeWithin(loaded, space * LOADED_SHARE, ([, { text }]) => text);
  const unloaded = loaded.filter((entry) => !fitting.includes(entry));
  const kept = held.filter((entry) => !unloaded.includes(entry));

  const sections = [
    `<tutti>The conversation so far was replaced by what follows, to make room.${recall}</tutti>`,
    ...kept.map(([, { text }]) => text),
    unloaded.length && `<tutti>Load again if needed: ${listOf(unloaded.map(([key]) => key))}.</tutti>`,
    ...wordsAndSummary(conversation, material),
    `<tutti>${defused(stateOf(run, upTo, space).join('\n'))}</tutti>`,
  ];
  return { text: sections.filter(Boolean).join('\n\n'), kept: kept.map(([key]) => key) };
}

/** An imported compaction is made again from what the user can read of it. */
export function restateImported(
  conversation: Conversation,
  { upTo, summary, quotes: claimed }: Omit<Material, 'space'>,
): { text: string; quotes: string[] } {
  const quotes = trueQuotes(claimed, conversation.instructions, IMPORTED_SPACE);
  return { text: wordsAndSummary(conversation, { upTo, summary, quotes, space: IMPORTED_SPACE }).join('\n\n'), quotes };
}

function wordsAndSummary({ instructions }: Conversation, { upTo, summary, quotes, space }: Material): string[] {
  const said = instructions.filter(({ position }) => position < upTo);
  const words = instructionsWithin(said, Math.min(MOST_INSTRUCTION_TOKENS, space * INSTRUCTIONS_SHARE));
  const otherQuotes = quotes.filter((quote) => !words.some((text) => text.includes(quote)));
  const told = (heading: string, texts: string[]): string[] =>
    texts.length ? [`<tutti>${heading}</tutti>`, ...texts.map((text) => `<told>\n${text}\n</told>`)] : [];
  return [
    ...told(
      'What you were told, oldest first. Its rules hold unless later words lift them; the summary says which work is done.',
      words,
    ),
    ...told('Rules from messages that are left out or shortened above, oldest first.', otherQuotes),
    `<summary>\n${defused(summary).replace(/<(\/?(?:told|summary))/gi, '&lt;$1')}\n</summary>`,
  ];
}

/** Of the quotes that a model gave, those that really are the user's words, in the order in which they were said. */
export function trueQuotes(quotes: string[], said: Passage[], space: number): string[] {
  const found = [...new Set(quotes)]
    .map((quote) => ({ quote, index: said.findLastIndex(({ text }) => quote && text.includes(quote)) }))
    .filter(({ index }) => index >= 0)
    .sort((left, right) => left.quote.length - right.quote.length);
  return takeWithin(found, space * QUOTES_SHARE, ({ quote }) => quote)
    .sort((left, right) => left.index - right.index)
    .map(({ quote }) => quote);
}

/** All of them if they fit. Otherwise the first, the last, and as many of the others as fit, short ones first. */
function instructionsWithin(said: Passage[], tokens: number): string[] {
  // Of the same words said twice, the later ones are what overrides the words between.
  const distinct = [...new Set(said.map(({ text }) => text).reverse())].reverse();
  if (takeWithin(distinct, tokens, (text) => text).length === distinct.length) return distinct;
  const ends = new Set([said[0]?.text, said.at(-1)?.text]);
  const share = distinct.length === 1 ? 0.9 : 0.4;
  const shortened = distinct.map((text) => ({
    text: withoutMiddle(text, tokens * share * BYTES_PER_TOKEN),
    rank: ends.has(text) ? 0 : text.length,
  }));
  const byRank = shortened.toReversed().sort((left, right) => left.rank - right.rank);
  const chosen = new Set(takeWithin(byRank, tokens, ({ text }) => text));
  return shortened.filter((entry) => chosen.has(entry)).map(({ text }) => text);
}

function takeWithin<Item>(items: Item[], tokens: number, textOf: (item: Item) => string): Item[] {
  let left = tokens;
  return items.filter((item) => {
    const size = tokensIn(textOf(item)) + TOKENS_PER_FRAME;
    if (size > left) return false;
    left -= size;
    return true;
  });
}

function stateOf({ chat, sessionId, depth }: Run, upTo: number, space: number): string[] {
  const { state } = chat.log;
  const { journal } = state;
  const family = state.family(sessionId);
  const changed = journal.changes
    .filter((change) => family.has(change.sessionId ?? '') && partsOf(change).some(journal.stands))
    .map(({ label }) => label);
  const notes = state.notes.visibleTo(sessionId);
  const newest = takeWithin(notes.toReversed(), space * NOTES_SHARE, ({ text }) => text).reverse();
  const { history } = state.session(sessionId).conversation;
  const unread = history.findLastIndex(({ role }) => role === 'assistant') + 1;
  const lostResults = history.slice(unread, upTo).some((m) => m.role === 'user' && m.parts[0]?.type === 'result');
  const todos = depth === 0 ? state.todos : [];
  const lines = [
    'As things stand, whatever the summary says:',
    depth === 0 && `Editing mode: ${state.configured.mode}.`,
    todos.length && 'To-dos:',
    ...todos.map(({ text, status }) => `- [${status}] ${text}`),
    ...[...state.plans.all.values()].filter((plan) => plan.sessionId === sessionId).map(showPlan),
    ...state.openTasksOf(sessionId).map(({ id, agent, title }) => `Still running: task ${id} (${agent}): ${title}`),
    changed.length && `Files changed: ${listOf([...new Set(changed.reverse())], MOST_FILES)}.`,
    newest.length && showNotes(newest),
    newest.length < notes.length && `The notes tool has ${count(notes.length - newest.length, 'more note')}.`,
    lostResults && 'The results of your last calls did not fit. Ask for less at once.',
  ];
  return lines.filter((line) => typeof line === 'string');
}

function showPlan({ id, nodes, progress, running, checked }: Plan): string {
  const isDone = nodes.every((node) => progress.get(node.id)?.state === 'completed');
  if (!running && isDone && checked?.passed !== false) return `Plan ${id} is complete.`;
  const rows = nodes.map((node) => {
    const { state, result = '', children = [] } = progress.get(node.id) ?? {};
    const failure = state === 'failed' ? firstLine(result) : whyNotRun({ nodes, progress }, node.id);
    const why = state === 'waiting' ? `for your answer to task_id ${children.at(-1)}` : failure;
    return `- ${node.id} [${state}] ${firstLine(node.description)}${why && ` (${why})`}`;
  });
  const ending = `has ended${checked?.passed === false ? ', and failed its check' : ''}; do not start it again unasked`;
  return [`Plan ${id} ${running ? 'is running' : ending}:`, ...rows].join('\n');
}
