import type { ChatParts } from '../agent/run';

/** Tells the user, once in a chat, of each rule that they count on and that holds nothing back. */
export function warnOfIdleRules({ host, log }: ChatParts): void {
  for (const { path, line, cause } of host.ports.setup.current().problems.filter(({ loosens }) => loosens)) {
    const message = `${host.paths.label(path)}, line ${line}: ${cause} Until it is mended it holds nothing back.`;
    if (!log.events.some((event) => event.type === 'notice' && event.message === message))
      log.append({ type: 'notice', sessionId: log.state.id, level: 'warning', message });
  }
}
