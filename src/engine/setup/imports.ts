import path from 'node:path';
import type { Named, RuleFile, SetupProblem } from '../../protocol/setup';
import type { Seat } from '../agent/run';
import { displayText, isBinary } from '../changes/text-file';
import type { Host } from '../host';
import { PathRules } from '../permissions/path-rules';
import { Problem } from '../problem';
import type { Place } from '../work-area/paths';

export const LONGEST_RULE = 64_000;
const MOST_HOPS = 5;
const MOST_IMPORTS = 50;

/** Code and comments are matched first, so that what is in them is passed over. */
const IMPORT = /```.*?(?:```|$)|`[^`\n]*`|<!--.*?(?:-->|$)|(?<=^|\s)@((?:\\ |[^\s\0`])+)/gs;

export interface RuleText {
  file: string;
  text: string;
}

interface Imported {
  /** The rule, then what it imports. */
  texts: RuleText[];
  refused: SetupProblem[];
}

/** Follows a rule's `@path` imports. A word with an @ that names no file is only a word. */
export async function withImports(host: Host, rule: RuleFile, rules: PathRules): Promise<Imported> {
  const { files, userHome } = host.ports;
  const result: Imported = { texts: [], refused: [] };
  const met = new Set([rule.file]);

  const take = async ({ file, text }: RuleText, firstLine: number, hops: number): Promise<void> => {
    result.texts.push({ file, text });
    for (const { 1: written, index } of text.includes('@') ? text.slice(0, LONGEST_RULE).matchAll(IMPORT) : []) {
      if (!written) continue;
      const name = written.replaceAll('\\ ', ' ').replace(/#.*|[.,;:)]{1,3}$/, '');
      // Cursor's references start at the project's folder.
      const bases = [path.dirname(file), ...(rule.from === 'cursor' && rule.folder ? [rule.folder] : [])];
      const target = await firstFile(
        host,
        bases,
        name.replace(/^~(?=\/)/, () => userHome),
      );
      if (!target || met.has(target.place.file)) continue;
      const { place, named, size } = target;
      met.add(place.file);

      const isPastLimits = hops >= MOST_HOPS || met.size > MOST_IMPORTS + 1 || size > LONGEST_RULE;
      const limits = `A rule can import ${MOST_IMPORTS} text files of ${LONGEST_RULE / 1000} KB, ${MOST_HOPS} deep.`;
      const { verdict } = await rules.judge({ path: named, use: 'read' });
      const objection = verdict.action === 'allow' ? undefined : verdict.reason;
      const reason = isPastLimits ? limits : objection;
      const content = reason ? null : await files.read(place.file).catch(() => null);
      if (content && !isBinary(content.bytes, 'utf8')) {
        const imported = (await displayText(content.bytes, 'utf8')).replace(/\r\n?/g, '\n').trim();
        await take({ file: place.file, text: imported }, 1, hops + 1);
      } else {
        const line = firstLine + text.slice(0, index).split('\n').length - 1;
        const cause = `@${name} is not imported. ${reason ?? 'It cannot be read as text.'}`;
        result.refused.push({ path: file, line, cause });
      }
    }
  };
  const { verdict } = rule.isImported ? await rules.judge({ path: rule.file, use: 'read' }) : {};
  if (verdict && verdict.action !== 'allow')
    result.refused.push({ path: rule.file, line: 1, cause: `It is not sent as a rule. ${verdict.reason}` });
  else await take(rule, rule.line, 0);
  return result;
}

/** The loader asks about files with secrets and those outside the repository, but does not know the rules that apply. */
export async function requireTakenIn(seat: Seat, named: Named | undefined): Promise<void> {
  for (const file of named?.takesIn ?? []) {
    const { verdict } = await new PathRules(seat, 'read').judge({ path: file, use: 'read' });
    if (verdict.action === 'deny' || (verdict.action === 'ask' && verdict.rule))
      throw new Problem(`"${named?.name}" takes in ${file}. ${verdict.reason} Change that rule, or ${named?.file}.`);
  }
}

async function firstFile(
  { paths, ports }: Host,
  bases: string[],
  name: string,
): Promise<{ place: Place; named: string; size: number } | undefined> {
  // Merely looking at a network path on Windows sends the user's credentials there.
  if (/^[\\/]{2}/.test(name)) return undefined;
  for (const base of bases) {
    const named = path.resolve(base, name);
    const place = await paths.resolve(named).catch(() => undefined);
    const info = place && (await ports.files.info(place.file).catch(() => undefined));
    if (place && info?.kind === 'file') return { place, named, size: info.size };
  }
  return undefined;
}
