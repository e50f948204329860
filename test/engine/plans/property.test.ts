import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calls } from '../../support/model-server';
import { startChat } from '../../support/tutti';
import { edit, seeded, treeOf, write } from '../changes/driving';
import { FAILS, never, plan } from './driving';

/** `recovers`: its first attempt fails. `cancelled early`: while it is still blocked. `stops`: the whole chat. */
const fate = fc.oneof(
  { weight: 12, arbitrary: fc.constant('completes') },
  { weight: 7, arbitrary: fc.constantFrom('fails', 'recovers', 'cancelled', 'cancelled early') },
  { weight: 1, arbitrary: fc.constant('stops') },
);
const graphs = fc.array(fc.record({ fate, steps: fc.nat(2), after: fc.uniqueArray(fc.nat(9), { maxLength: 3 }) }), {
  minLength: 2,
  maxLength: 10,
  size: 'max',
});

test('in any graph, no node starts early or hangs, and nothing of a failed attempt reaches the workspace', async () => {
  const { chats, model, project } = await startChat({ config: { concurrency: { default: 3 } } });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(graphs, async (drawn) => {
      const nodes = drawn.map((each, index) => ({
        ...each,
        id: `n${index}`,
        after: each.after.filter((other) => other < index).map((other) => `n${other}`),
      }));
      for (const name of fs.readdirSync(project.root)) fs.rmSync(project.at(name));
      project.write('shared', nodes.map(({ id }) => `${id} open\n`).join(''));
      const chat = chats.create();
      const { state, events } = chat.log;
      const tasks = nodes.map(({ id, after }) => ({ id, description: `NODE-${id} ${chat.id}`, depends_on: after }));
      const planNow = () => [...state.plans.all.values()][0];
      chat.log.subscribe(({ type, planId }) => {
        for (const { id, fate } of type === 'plan.set' ? nodes : [])
          if (fate === 'cancelled early') void chat.cancelNode(planId, id);
      });
      model.script = ({ userText, body }) => {
        const step = body.messages.filter(({ role }) => role === 'assistant').length;
        // The request of an earlier chat that was stopped can still be on its way.
        if (!userText.includes(chat.id)) return {};
        if (userText.includes('LEAD')) return step ? {} : calls(plan(tasks.toReversed()));
        const { id, fate, steps } = nodes[/NODE-n(\d+)/.exec(userText)[1]];
        const attempt = planNow().progress.get(id).children.length;
        if (step === 0)
          return calls(edit('shared', `${id} open`, `${id} by ${attempt}`), write(`${id}-${attempt}`, ''));
        if (step <= steps) return calls(write(`${id}-${attempt}`, `${step}`));
        if (fate === 'fails' || (fate === 'recovers' && attempt === 1)) return FAILS;
        if (fate === 'cancelled') return never(chat.cancelNode(planNow().id, id));
        return fate === 'stops' ? never(chat.stop()) : {};
      };
      await chat.send(`LEAD ${chat.id}`);
      const wasStopped = (await chat.finished()).outcome === 'cancelled';

      const { progress } = planNow();
      const at = (id, state) => events.findIndex((event) => event.nodeId === id && event.state === state);
      const wanted = {};
      let shared = '';
      for (const { id, fate, after } of nodes) {
        const { state, children } = progress.get(id);
        seen.add(`${fate} ${state}`);
        expect(['completed', 'failed', 'skipped']).toContain(state);
        const mayRun = after.every((other) => progress.get(other).state === 'completed');
        if (!mayRun || fate === 'cancelled early') expect(children).toEqual([]);
        for (const other of children.length ? after : [])
          expect(at(other, 'completed')).toBeLessThan(at(id, 'running'));
        if (!wasStopped && fate !== 'recovers') expect(state === 'completed').toBe(mayRun && fate === 'completes');
        const lands = state === 'completed' && !wasStopped;
        if (lands) wanted[`${id}-${children.length}`] = expect.any(String);
        shared += lands ? `${id} by ${children.length}\n` : `${id} open\n`;
      }
      expect(treeOf(project.root)).toEqual({ ...wanted, shared: `644 ${shared}` });
    }),
    seeded(25),
  );
  expect([...seen]).toEqual(expect.arrayContaining(['recovers completed', 'completes skipped', 'stops failed']));
});
