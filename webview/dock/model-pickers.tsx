import type { VNode } from 'preact';
import { Button, Dropdown } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { modelName } from '../wording';
import './model-pickers.css';

/** The model that leads this chat, and how hard it thinks if it has levels. In a narrow panel, the model's menu has those. */
export function ModelPickers(): VNode {
  const { model, effort, efforts } = useChat().status.value;
  return (
    <div class="model-pickers">
      <Button
        look="quiet"
        class="model"
        label={model ? `Model: ${model}` : 'Select model'}
        onClick={() => ask({ type: 'remedy', remedy: 'selectModel' })}
      >
        <div class="clipped">{modelName(model) || 'Select model'}</div>
      </Button>
      {effort && efforts.length > 0 && (
        <span class="if-wide">
          <Dropdown
            label="Effort"
            value={effort}
            options={efforts.map((value) => ({ value, text: value, hint: `The model thinks at ${value} effort` }))}
            onChange={(value) => ask({ type: 'setModel', effort: value })}
          />
        </span>
      )}
    </div>
  );
}
