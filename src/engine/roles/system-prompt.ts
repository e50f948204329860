import type { Settings } from '../../protocol/settings';
import { categories } from './categories';
import delegating from './prompts/delegating.md';
import claude from './prompts/family-claude.md';
import gemini from './prompts/family-gemini.md';
import gpt from './prompts/family-gpt.md';
import leading from './prompts/leading.md';
import reporting from './prompts/reporting.md';
import type { Role } from './roles';

/** What a lead of each family of models most needs to be told. */
const FAMILIES: [RegExp, string][] = [
  [/gpt|codex/i, gpt],
  [/gemini/i, gemini],
  [/./, claude],
];

/** How the price of the model that a role would get stands out, on its own category or on another. */
type PriceClass = (role: Role, category?: string) => string | undefined;

/** A role's instructions, for its place in the tree and its model. */
export function instructionsFor(
  role: Role,
  depth: number,
  model: string,
  callable: Role[],
  settings: Settings,
  priceClassOf: PriceClass,
): string {
  const family = FAMILIES.find(([pattern]) => pattern.test(model))?.[1] ?? '';
  const sections = [
    role.origin?.prompt ?? role.prompt ?? '',
    ...(callable.length ? [delegating, delegationTable(callable, settings, priceClassOf)] : []),
    depth === 0 ? `${family.trim()} ${leading}` : reporting,
  ];
  return sections.map((section) => section.trim()).join('\n\n');
}

function remarks(...all: (string | undefined | false)[]): string {
  const said = all.filter(Boolean);
  return said.length ? ` (${said.join(', ')})` : '';
}

function delegationTable(callable: Role[], settings: Settings, priceClassOf: PriceClass): string {
  // Agents from files are listed in a message, which can change without a new epoch.
  const rows = callable
    .filter(({ origin }) => !origin)
    .map(
      (role) => `- ${role.name}${remarks(role.rights === 'read' && 'read-only', priceClassOf(role))}: ${role.summary}`,
    );
  const worker = callable.find(({ name }) => name === 'worker');
  const kinds =
    worker &&
    Object.entries(categories(settings)).map(
      ([name, { summary }]) => name + remarks(summary, priceClassOf(worker, name)),
    );
  return ['Specialists:', ...rows, ...(kinds ? [`Categories: ${kinds.join(', ')}.`] : [])].join('\n');
}
