import type { Settings } from '../../protocol/settings';
import { priceClassOf } from '../models/cost';
import { categories } from './categories';
import delegating from './prompts/delegating.md';
import claude from './prompts/family-claude.md';
import gemini from './prompts/family-gemini.md';
import gpt from './prompts/family-gpt.md';
import leading from './prompts/leading.md';
import reporting from './prompts/reporting.md';
import { delegatesOf, type Role } from './roles';

/** What a lead of each family of models most needs to be told. */
const FAMILIES: [RegExp, string][] = [
  [/gpt|codex/i, gpt],
  [/gemini/i, gemini],
  [/./, claude],
];

/** A role's instructions, for its place in the tree and its model. */
export function instructionsFor(role: Role, depth: number, model: string, settings: Settings): string {
  const family = FAMILIES.find(([pattern]) => pattern.test(model))?.[1] ?? '';
  const callable = delegatesOf(role, depth, settings);
  const sections = [
    role.prompt,
    ...(callable.length ? [delegating, delegationTable(callable, settings)] : []),
    depth === 0 ? `${family.trim()} ${leading}` : reporting,
  ];
  return sections.map((section) => section.trim()).join('\n\n');
}

function remarks(...all: (string | undefined | false)[]): string {
  const said = all.filter(Boolean);
  return said.length ? ` (${said.join(', ')})` : '';
}

function delegationTable(callable: Role[], settings: Settings): string {
  const rows = callable.map(
    ({ name, summary, rights, model }) =>
      `- ${name}${remarks(rights === 'read' && 'read-only', priceClassOf(model))}: ${summary}`,
  );
  const kinds = Object.entries(categories(settings)).map(
    ([name, { summary, model }]) => name + remarks(summary, priceClassOf(model)),
  );
  const hasWorker = callable.some(({ name }) => name === 'worker');
  return ['Specialists:', ...rows, ...(hasWorker ? [`Categories: ${kinds.join(', ')}.`] : [])].join('\n');
}
