import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { SavedRules } from '../../engine/ports/setup';
import { Rule, ruleText } from '../../protocol/permissions';
import { folderKey, type Home, makePrivateFolder, namesIn } from '../node/home';

/** Each rule is a file, so windows and terminals never overwrite each other's, and no repository can ship one. */
export class StoredRules implements SavedRules {
  /** The folder's name carries the format's version. */
  private readonly folder: string;

  constructor(home: Home, root: string) {
    this.folder = path.join(home.folder, 'rules-v1', folderKey(root));
  }

  list(): Rule[] {
    const rules = namesIn(this.folder).flatMap((name) => {
      try {
        return Rule.parse(JSON.parse(fs.readFileSync(path.join(this.folder, name), 'utf8')));
      } catch {
        // It was removed meanwhile, or is damaged. Either way it allows nothing, and the user is asked again.
        return [];
      }
    });
    return rules.sort((left, right) => (ruleText(left) < ruleText(right) ? -1 : 1));
  }

  add(rule: Rule): void {
    makePrivateFolder(this.folder);
    fs.writeFileSync(this.fileOf(rule), JSON.stringify(rule));
  }

  remove(rule: Rule): void {
    fs.rmSync(this.fileOf(rule), { force: true });
  }

  private fileOf(rule: Rule): string {
    return path.join(this.folder, `${createHash('sha256').update(ruleText(rule)).digest('hex').slice(0, 16)}.json`);
  }
}
