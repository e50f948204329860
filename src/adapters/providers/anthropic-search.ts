import type { WebFindings } from '../../engine/ports/models';
import { ModelProblem } from '../../engine/problem';
import type { Client } from './anthropic-sdk';

const DOLLARS_A_SEARCH = 0.01;

/** A request of its own, so that the server's bulky result blocks never enter an agent's history. */
export async function searchWeb(
  client: Client,
  model: string,
  query: string,
  signal: AbortSignal,
): Promise<WebFindings> {
  const { content, usage } = await client.messages
    .stream(
      {
        model,
        max_tokens: 4000,
        system:
          'Search the web for the query. Say briefly what the results say, with exact names, versions and figures.',
        messages: [{ role: 'user', content: query }],
        // The basic version, which every model takes.
        tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 3 }],
      },
      { signal },
    )
    .finalMessage();

  const results = content.flatMap((block) => (block.type === 'web_search_tool_result' ? [block.content] : []));
  const sources = results.flatMap((found) =>
    Array.isArray(found) ? found.map(({ title, url }) => `- ${title}: ${url}`) : [],
  );
  const [refusal] = results.flatMap((found) => (Array.isArray(found) ? [] : found.error_code));
  if (refusal && !sources.length) throw new ModelProblem('refused', `Anthropic's search answered ${refusal}.`);
  const summary = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return {
    // With no source, the summary is only what the model remembers.
    text: sources.length ? [summary, 'Sources:', ...new Set(sources)].join('\n') : 'The search gave no results.',
    usage: { input: usage.input_tokens, output: usage.output_tokens, cacheRead: 0, cacheWrite: 0 },
    fee: (usage.server_tool_use?.web_search_requests ?? 0) * DOLLARS_A_SEARCH,
  };
}
