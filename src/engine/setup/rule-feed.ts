import type { RuleFile } from '../../protocol/setup';
import type { Run } from '../agent/run';
import { PathRules } from '../permissions/path-rules';
import type { Session } from '../session/session';
import { clip, defused } from '../wording';
import { LONGEST_RULE, type RuleText, withImports } from './imports';
import { rulesAround, rulesFor } from './rule-scope';

const KEY = 'rule:';
/** Rules are never pruned, so together they may not fill the window. The rest are only named. */
const MOST_CHARACTERS = 200_000;

/** Gives one run the rules that apply to it. Each is appended, so a late or changed rule alters nothing already sent. */
export class RuleFeed {
  private readonly session: Session;
  private readonly met = new Set<RuleFile>();
  private readonly files = new Set<string>();
  private readonly texts = new Set<string>();
  private characters = 0;
  private resultsSeen?: number;

  constructor(private readonly run: Run) {
    this.session = run.chat.log.state.session(run.sessionId);
  }

  /** Called before each request. */
  async share(): Promise<void> {
    const { session } = this;
    const { host } = this.run.chat;
    const isFirst = this.resultsSeen === undefined;
    const touched = session.results
      .slice(this.resultsSeen)
      .flatMap(({ saw, detail }) => saw?.file ?? (detail?.kind === 'edit' ? detail.file : []));
    this.resultsSeen = session.results.length;

    const held = isFirst ? this.heldFiles() : [];
    const { rules } = host.ports.setup.current();
    const due = [
      ...(isFirst ? rules.filter(({ scope }) => scope === 'always').reverse() : []),
      ...held.flatMap((file) => rulesAround(host, file).filter((rule) => rule.file === file)),
      ...this.named(rules),
      ...[...(isFirst ? session.seen.keys() : touched)].flatMap((file) => rulesFor(host, file)),
    ];
    for (const rule of due) {
      if (this.met.has(rule)) continue;
      this.met.add(rule);
      const { texts } = await withImports(host, rule, new PathRules(this.run, 'read'));
      for (const text of texts) this.give(text, rule);
    }
    for (const file of held.filter((known) => !this.files.has(known)))
      this.note(file, `The rules from ${host.paths.label(file)} no longer apply.`);
  }

  private heldFiles(): string[] {
    const keys = [...this.session.conversation.keptTexts().keys(), ...this.session.inbox.map(({ kept }) => kept)];
    return keys.flatMap((key) => (key?.startsWith(KEY) ? key.slice(KEY.length) : []));
  }

  /** Those that a waiting request or brief names as `@name`. */
  private named(rules: RuleFile[]): RuleFile[] {
    const said = this.session.inbox.filter(({ from, intent }) => from === 'user' || intent === 'brief');
    const names = new Set(said.flatMap(({ text }) => text.toLowerCase().match(/(?<=^@|\s@)[\w-]+/g) ?? []));
    return names.size ? rules.filter(({ name }) => names.has(name.toLowerCase())) : [];
  }

  private give({ file, text }: RuleText, rule: RuleFile): void {
    if (!text || this.texts.has(text) || this.files.has(file)) return;
    this.texts.add(text);
    this.files.add(file);
    const { paths } = this.run.chat.host;
    const shown = clip(text, LONGEST_RULE);
    this.characters += shown.length;
    const heading = `Rules from ${paths.label(file)}${this.reachOf(rule)}`;
    const fits = this.characters <= MOST_CHARACTERS;
    this.note(file, fits ? `${heading}. Follow them:\n${shown}` : `${heading} do not fit here. Read that file.`);
  }

  private reachOf({ scope, globs, folder }: RuleFile): string {
    const { paths } = this.run.chat.host;
    const label = folder && paths.rootOf(folder) ? paths.label(folder) : '.';
    const where = [scope === 'files' ? globs.join(', ') : '', label === '.' ? '' : `${label}/`].filter(Boolean);
    return where.length ? `, for ${where.join(' in ')}` : '';
  }

  private note(file: string, text: string): void {
    const known = this.session.keptText(KEY + file);
    if (known?.endsWith(`${defused(text)}</tutti>`)) return;
    const lead = known ? 'This replaces what that file said before. ' : '';
    this.run.chat.log.note(this.run.sessionId, lead + defused(text), KEY + file);
  }
}
