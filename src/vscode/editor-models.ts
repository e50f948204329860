import * as vscode from 'vscode';
import { EDITOR_PROVIDER } from '../adapters/providers/built-in';
import { OUT_OF_QUOTA, OVERFLOW } from '../adapters/providers/problems';
import { appendWords, newCall, type Turn, turnsOf } from '../adapters/providers/turns';
import type { ModelListing, ModelRequest, Provider } from '../engine/ports/models';
import { ModelProblem, messageOf, Overflow } from '../engine/problem';
import { clip } from '../engine/wording';
import type { Delta } from '../protocol/events';
import type { ModelSettings } from '../protocol/models';
import { type Block, NO_USAGE, type Reply } from '../protocol/replies';

const JUSTIFICATION = "Tutti's agents work with this model.";
/** Their models run on the user's machine. */
const LOCAL_VENDOR = /^(ollama|lm-?studio|llama)/i;

function idOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`.replace(/\s+/g, '-');
}

/**
 * The models that the user has in VS Code, as `vscode/VENDOR/ID`. That API has no system prompt, and tells neither
 * the tokens used nor why a reply ended.
 */
export class EditorModels implements Provider {
  readonly label = 'VS Code';
  readonly isAtHand = true;
  private readonly found = new Map<string, vscode.LanguageModelChat>();

  obstacle(): undefined {
    return undefined;
  }

  isLocal(model: string): boolean {
    return LOCAL_VENDOR.test(model);
  }

  async models(): Promise<ModelListing[]> {
    const all = await vscode.lm.selectChatModels();
    return all.map((model) => ({ id: idOf(model), contextWindow: model.maxInputTokens || undefined }));
  }

  async describe(id: string): Promise<ModelSettings> {
    return { contextWindow: (await this.named(id)).maxInputTokens || undefined };
  }

  async stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    const cancellation = new vscode.CancellationTokenSource();
    let stop = (): void => {};
    // Another extension answers, and it may take no notice of a cancellation.
    const stopped = new Promise<never>((_resolve, reject) => {
      stop = (): void => {
        cancellation.cancel();
        reject(signal.reason);
      };
    });
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    try {
      return await Promise.race([this.reply(request, onDelta, cancellation.token), stopped]);
    } catch (error) {
      signal.throwIfAborted();
      this.found.delete(request.model);
      throw problemOf(error);
    } finally {
      signal.removeEventListener('abort', stop);
      cancellation.dispose();
    }
  }

  private async named(id: string): Promise<vscode.LanguageModelChat> {
    const model = this.found.get(id) ?? (await vscode.lm.selectChatModels()).find((other) => idOf(other) === id);
    if (!model) throw new ModelProblem('missing', `VS Code has no model ${id} now. Select another.`, 'selectModel');
    this.found.set(id, model);
    return model;
  }

  private async reply(
    request: ModelRequest,
    onDelta: (delta: Delta) => void,
    token: vscode.CancellationToken,
  ): Promise<Reply> {
    const model = await this.named(request.model);
    const messages = [
      vscode.LanguageModelChatMessage.User(request.system),
      ...turnsOf(request, EDITOR_PROVIDER, false).flatMap(messagesOf),
    ];
    const tools = request.tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema }));
    const response = await model.sendRequest(messages, { justification: JUSTIFICATION, tools }, token);
    const blocks: Block[] = [];
    for await (const part of response.stream) {
      if (token.isCancellationRequested) break;
      if (part instanceof vscode.LanguageModelTextPart) {
        onDelta({ index: appendWords(blocks, 'text', part.value), kind: 'text', text: part.value });
      } else if (part instanceof vscode.LanguageModelToolCallPart) {
        const call = newCall(part.name, JSON.stringify(part.input ?? {}), {
          provider: EDITOR_PROVIDER,
          id: part.callId,
        });
        onDelta({ index: blocks.push(call) - 1, kind: 'call', text: part.name });
      } else onDelta({ index: blocks.length, kind: 'thinking', text: '' });
    }
    return { blocks, stop: 'complete', usage: NO_USAGE };
  }
}

function messagesOf(turn: Turn): vscode.LanguageModelChatMessage[] {
  const { Assistant, User } = vscode.LanguageModelChatMessage;
  const textPart = (text: string): vscode.LanguageModelTextPart => new vscode.LanguageModelTextPart(text);
  if (turn.role === 'assistant') {
    const parts = turn.blocks.flatMap((block): (vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart)[] => {
      if (block.type === 'call')
        return [new vscode.LanguageModelToolCallPart(block.id, block.name, block.input as object)];
      return block.type === 'text' && block.text.trim() ? [textPart(block.text)] : [];
    });
    return [Assistant(parts)];
  }
  const results = turn.results.map(
    ({ callId, text }) => new vscode.LanguageModelToolResultPart(callId, [textPart(text)]),
  );
  const images = turn.files.map(({ bytes, mediaType }) => vscode.LanguageModelDataPart.image(bytes, mediaType));
  const said = [...(turn.text ? [textPart(turn.text)] : []), ...images];
  return [results, said].flatMap((parts) => (parts.length ? User(parts) : []));
}

function problemOf(error: unknown): ModelProblem {
  if (error instanceof ModelProblem) return error;
  const said = clip(messageOf(error), 400).replace(/\.?$/, '.');
  const { code } = error as Partial<vscode.LanguageModelError>;
  if (code === 'NoPermissions') {
    const advice = 'Allow it under Accounts, Manage Language Model Access.';
    return new ModelProblem('setup', `VS Code does not let Tutti use this model. ${advice}`, 'retry');
  }
  if (code === 'NotFound') return new ModelProblem('missing', `${said} Select another model.`, 'selectModel');
  if (code === 'Blocked' || OUT_OF_QUOTA.test(said))
    return new ModelProblem('quota', `VS Code's model is blocked for now: ${said}`, 'selectModel');
  if (OVERFLOW.test(said)) return new Overflow();
  if (/rate.?limit/i.test(said))
    return new ModelProblem('throttled', `VS Code's model limits the rate: ${said}`, 'retry');
  // Nothing tells a passing fault from a lasting one here, so it gets a few tries.
  return new ModelProblem('garbled', `VS Code's model failed: ${said}`, 'retry');
}
