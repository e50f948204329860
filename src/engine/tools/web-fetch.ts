import * as z from 'zod';
import { defineTool, type ToolOutput } from '../agent/run';
import { fetchPage, type Page } from '../permissions/web';
import { clip, defused } from '../wording';
import { fromOutside } from './outside';

export function pageOutput({ url, status, text, cut }: Page): ToolOutput {
  const failed = status >= 400;
  const heading = failed ? `${url.href} answered ${status}.` : url.href;
  return {
    text: [heading, defused(failed ? clip(text, 1000) : text), cut && '[The page was longer than the limit.]']
      .filter(Boolean)
      .join('\n\n'),
    detail: { kind: 'search', summary: String(status), page: failed ? undefined : url.href },
    failed,
  };
}

export const webFetch = defineTool({
  name: 'web_fetch',
  description: 'Fetch a web page as Markdown. The user approves each host.',
  schema: z.strictObject({ url: z.string().trim().min(1).max(4000) }),
  effect: 'ask',
  subject: (input) => input.url,

  run: ({ url }, { run, callId }) =>
    fromOutside(run, `fetch ${url}`, 'research', async () => pageOutput(await fetchPage(run, callId, url))),
});
