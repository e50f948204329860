import type { Rule } from '../../protocol/permissions';
import type { Run } from '../agent/run';
import type { WebPage } from '../ports/web';
import { Problem } from '../problem';
import { TimeLimit, withTimeLimit } from '../stopping';
import { Refusal } from './approvals';
import { matchesText } from './patterns';
import { settle } from './permit';
import { ALLOWED, isFor, Rulebook, type Verdict } from './rulebook';

const MOST_REDIRECTS = 5;
const TIME_LIMIT_MS = 30_000;

export type Page = Extract<WebPage, { status: number }> & { url: URL };

function urlOf(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new Problem(`"${address}" is not an http or https address.`);
  if (url.username || url.password) throw new Problem('Leave the name and the password out of the address.');
  url.hash = '';
  return url;
}

/** A pattern is for a host, or for an address. Each part is matched alone, since any host can have any text in a path. */
export function coversAddress({ pattern = '*', action }: Rule, url: URL): boolean {
  const wanted = pattern.toLowerCase();
  if (action !== 'allow' && matchesText(wanted, url.href.toLowerCase())) return true;
  const [, scheme = '*', host = '', rest = '*'] = /^(?:([a-z*]+):\/\/)?([^/]*)(\/.*)?$/s.exec(wanted) ?? [];
  return (
    matchesText(`${scheme}:`, url.protocol) &&
    [url.host, url.hostname.replace(/\.$/, '')].some((name) => matchesText(host, name)) &&
    matchesText(rest, (url.pathname + url.search).toLowerCase())
  );
}

function judgeOf(run: Run, url: URL, isKnown: boolean): () => Verdict[] {
  const { host } = url;
  const covers = (rule: Rule): boolean => isFor(rule, 'web_fetch') && coversAddress(rule, url);
  const offer: Rule = { tool: 'web_fetch', pattern: host, action: 'allow' };
  const reason = `This chat has not fetched from ${host} before. To allow it covers that host for the whole chat.`;
  return () => {
    const isAllowed = isKnown || run.chat.log.state.allowedHosts.has(host);
    return [new Rulebook(run).decide(covers, isAllowed ? { ...ALLOWED, offer } : { action: 'ask', reason, offer })];
  };
}

/** Fetches a page, with the approval and the address guard at every redirect. `trusted` is the user's own address. */
export async function fetchPage(run: Run, callId: string, address: string, trusted = false): Promise<Page> {
  const { chat } = run;
  const { web, settings } = chat.host.ports;
  const { isListed, isPrivateAddress } = await import('./addresses');
  const first = urlOf(address);

  for (let url = first, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const { host } = url;
    const isUsersOwn = trusted && host === first.host;
    const known = isUsersOwn || isListed(url, settings().web.allowedHosts);
    const asked = { callId, kind: 'web', subject: url.href } as const;
    await settle(run, asked, judgeOf(run, url, known));
    const mayBePrivate = isUsersOwn || isListed(url, settings().web.privateHosts);
    const guard = (addresses: string[]): void => {
      if (mayBePrivate || !addresses.some(isPrivateAddress)) return;
      throw new Refusal(
        `${host} has a private address. Only the user can allow that, in web.privateHosts; do not try another way.`,
      );
    };
    const target = url;
    const page = await chat.budgets
      .work(run, () => withTimeLimit(TIME_LIMIT_MS, run.signal, (signal) => web.get(target, guard, signal)))
      .catch((error) => {
        throw error instanceof TimeLimit
          ? new Problem(`${host} did not answer within ${TIME_LIMIT_MS / 1000} s.`)
          : error;
      });
    if (!('redirect' in page)) return { ...page, url };
    url = urlOf(page.redirect, url);
  }
  throw new Problem(`${first.href} redirects more than ${MOST_REDIRECTS} times.`);
}
