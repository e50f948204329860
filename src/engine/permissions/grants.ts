import type { Grant, Rule } from '../../protocol/permissions';
import type { SavedRules } from '../ports/setup';
import type { ChatLog } from '../session/log';

/** The rules that the user made by answering "always": a chat's are in its log, and a project's in Tutti's home. */
export class Grants {
  constructor(
    private readonly log: ChatLog,
    private readonly saved: SavedRules,
  ) {}

  all(): Grant[] {
    return [
      ...this.saved.list().map((rule) => ({ rule, scope: 'project' as const })),
      ...[...this.log.state.grants.values()].map((rule) => ({ rule, scope: 'chat' as const })),
    ];
  }

  add({ rule, scope }: Grant): Promise<void> {
    return this.set(rule, scope, true);
  }

  remove({ rule, scope }: Grant): Promise<void> {
    return this.set(rule, scope, false);
  }

  private async set(rule: Rule, scope: Grant['scope'], holds: boolean): Promise<void> {
    if (scope === 'chat') await this.log.hold(() => this.log.append({ type: 'rule.granted', rule, holds }));
    else if (holds) this.saved.add(rule);
    else this.saved.remove(rule);
  }
}
