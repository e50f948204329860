import type { Effort, RoutingStep } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';
import { DEFAULT_LEAD, leads, roles } from '../roles/roles';
import type { Models } from './models';

export interface RoleRoute {
  role: string;
  model: string;
  effort?: Effort;
  step: RoutingStep;
  chosenBy: string;
  fallbacks: string[];
}

/** Where each role would run in a chat on this model, or in a new chat. Empty until a provider is connected. */
export function teamRoutes(models: Models, settings: Settings, ofChat?: string): RoleRoute[] {
  const firstLead = leads(settings).find(({ name }) => name === DEFAULT_LEAD) ?? leads(settings)[0];
  const chatModel = ofChat || (firstLead && models.firstRoute(firstLead)?.model);
  if (!chatModel) return [];
  return roles(settings).map((role) => {
    const asLead = role.mode === 'primary' || role === firstLead ? models.firstRoute(role) : undefined;
    const { model, effort, step, chosenBy, fallbacks } = asLead ?? models.route(role, { chatModel, author: chatModel });
    const next = fallbacks.map((link) => link.model);
    return { role: role.name, model, effort: models.effortOf(model, effort), step, chosenBy, fallbacks: next };
  });
}

export function describeRoute({ model, effort, chosenBy, fallbacks }: RoleRoute): string {
  const then = fallbacks.length ? ` Then ${fallbacks.join(', ')}.` : '';
  return `${model}${effort ? ` at ${effort} effort` : ''}, by ${chosenBy}.${then}`;
}
