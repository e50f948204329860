import { expect, test } from 'vitest';
import { awkward } from '../test/engine/mcp/servers';
import { setUp } from '../test/support/tutti';
import { median, report } from './support/figures';

test('what 200 MCP tools add to a launch', async () => {
  const bare = await setUp();
  const full = await setUp({ config: { mcpServers: { odd: awkward({ MANY: '193' }).server } } });
  expect((await full.cli(['mcp', 'login', 'odd'])).stdout).toContain('200 tools');
  const launch = async ({ cli, model }) => {
    const start = performance.now();
    expect((await cli(['run', 'Hello'])).code).toBe(0);
    return model.requests.at(-1).arrivedAt - start;
  };
  const extra = [];
  for (let run = 0; run < 9; run++) extra.push((await launch(full)) - (await launch(bare)));
  report('Launch with 200 MCP tools, over one without', median(extra));
  report(
    'First request with 200 MCP tools, over one without',
    full.model.requests[0].bytes - bare.model.requests[0].bytes,
    'bytes',
  );
});
