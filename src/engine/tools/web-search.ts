import * as z from 'zod';
import { idOf } from '../../protocol/models';
import { defineTool, type ToolContext, type ToolOutput } from '../agent/run';
import { patienceOf, throughGate } from '../agent/sending';
import { costOf } from '../models/cost';
import { fetchPage } from '../permissions/web';
import { ModelProblem, Problem } from '../problem';
import { defused } from '../wording';
import { fromOutside } from './outside';
import { pageOutput } from './web-fetch';

const INSTEAD = 'Fetch addresses that you know, and say in your report that you could not search.';

export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the web. Gives findings with their addresses.',
  schema: z.strictObject({ query: z.string().trim().min(1).max(500) }),
  effect: 'ask',
  subject: (input) => input.query,

  run: ({ query }, context) => fromOutside(context.run, `search ${query}`, 'research', () => search(query, context)),
});

async function search(query: string, { run, callId }: ToolContext): Promise<ToolOutput> {
  const { chat, sessionId } = run;
  const how = chat.host.ports.settings().web.search;
  if (how.startsWith('http'))
    return pageOutput(await fetchPage(run, callId, how.replaceAll('{query}', encodeURIComponent(query)), true));

  const { models } = chat.host;
  const provider = models.provider(run.model);
  const searchWeb = how === 'provider' ? provider.searchWeb?.bind(provider) : undefined;
  if (!searchWeb) throw new Problem(`You cannot search the web: no search is set up (web.search). ${INSTEAD}`);
  try {
    return await throughGate(run, async () => {
      const patience = patienceOf(run, () => {});
      const { text, usage, fee } = await searchWeb(idOf(run.model), query, patience.signal).finally(() =>
        patience.end(),
      );
      const cost = costOf(models.facts(run.model), usage);
      chat.log.append({ type: 'usage.added', sessionId, usage, cost: cost === null ? null : cost + fee });
      return { text: defused(text) };
    });
  } catch (error) {
    throw error instanceof ModelProblem
      ? new Problem(`You cannot search the web just now. ${error.message} ${INSTEAD}`)
      : error;
  }
}
