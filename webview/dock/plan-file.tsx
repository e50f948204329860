import type { VNode } from 'preact';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';

/** The planner's plan, for the user to read, edit and start. */
export function PlanFile(): VNode | null {
  const { planFile, busy } = useChat().status.value;
  if (!planFile) return null;
  const { file, label } = planFile;
  return (
    <section class="shelf plan-file" aria-label="Plan file">
      <div class="bar">
        <button
          type="button"
          class="line"
          aria-label={`Open ${label}`}
          title={`Read or edit ${label}`}
          onClick={() => ask({ type: 'openFile', file })}
        >
          <Icon name="checklist" />
          <span class="clipped">{label.slice(label.search(/[^/\\]*$/))}</span>
        </button>
        <Button
          look="primary"
          hint="Hand the plan to the foreman"
          disabled={busy}
          onClick={() => ask({ type: 'startPlan' })}
        >
          Start
        </Button>
      </div>
    </section>
  );
}
