import type { AgentChoice, ChatStatus } from '../protocol/view';
import type { ChatParts } from './agent/run';
import { partsOf } from './changes/parts';
import type { Host } from './host';
import { promptChoices } from './mcp/prompts';
import { isPlanFile } from './permissions/rights';
import { leads, type Role, specialists } from './roles/roles';
import { commandsOf } from './setup/commands';
import { clip } from './wording';

const LONGEST_SUMMARY = 160;

type Choices = Pick<ChatStatus, 'lead' | 'model' | 'effort'>;

/** Who the user can pick and address, the plan that they can start, and what they can stop or switch. */
export type Offers = Pick<
  ChatStatus,
  'effort' | 'efforts' | 'leads' | 'specialists' | 'commands' | 'planFile' | 'jobs' | 'sandbox'
>;

export function offersOf({ host, log, jobs, sandbox }: ChatParts, choices: Choices): Offers {
  const { ports, paths } = host;
  const { changes, stands } = log.state.journal;
  const choiceOf = ({ name, summary }: Role): AgentChoice => ({ name, summary: clip(summary, LONGEST_SUMMARY) });
  const plan =
    choices.lead === 'planner' &&
    changes.findLast(
      (change) =>
        change.after &&
        isPlanFile(paths.inside(paths.rootOf(change.file)?.path ?? '', change.file)) &&
        partsOf(change).some(stands),
    );
  return {
    ...effortsOf(host, choices),
    leads: leads(ports.settings()).map(choiceOf),
    specialists: specialists(ports.settings()).map(choiceOf),
    commands: [...commandsOf(ports.setup.current()).choices, ...promptChoices(host)],
    planFile: plan ? { file: plan.file, label: plan.label } : null,
    jobs: jobs.views(),
    sandbox: sandbox.state,
  };
}

function effortsOf({ models, ports }: Host, { lead, ...choice }: Choices): Pick<Offers, 'effort' | 'efforts'> {
  const role = leads(ports.settings()).find(({ name }) => name === lead);
  if (!role || !choice.model) return { efforts: [], effort: undefined };
  const effort = models.effortOf(choice.model, models.leadRoute(role, choice).effort);
  return { efforts: models.facts(choice.model).efforts, effort };
}
