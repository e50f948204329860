// Rules that hold at some servers or for some accounts only, and that nothing but a refusal makes known.
import { createHash } from 'node:crypto';
import { Refusal } from './problems';

interface WireMessage {
  role: string;
  content?: unknown;
  reasoning_content?: string;
  tool_calls?: { id: string }[];
  tool_call_id?: string;
}

interface Body {
  messages?: WireMessage[];
  reasoning?: { summary?: string };
  max_tokens?: number;
  max_completion_tokens?: number;
}

interface Demand {
  refusal: RegExp;
  /** `figure` is what the refusal's first group matched. */
  meet(body: Body, figure: number): void;
}

const DEMANDS: Demand[] = [
  // OpenAI, for an organisation that it has not verified.
  {
    refusal: /verified to generate reasoning summaries/,
    meet({ reasoning }): void {
      delete reasoning?.summary;
    },
  },
  // Groq, DeepSeek and OpenAI's older models, each in its own words.
  {
    refusal: /max_tokens(?:` must be less than or equal to `| is \[1, | is too large: \d+\. .*? at most )(\d+)/,
    meet(body, most): void {
      body.max_tokens &&= Math.min(body.max_tokens, most);
    },
  },
  // OpenAI's reasoning models on chat completions, as Azure and gateways serve them.
  {
    refusal: /Use 'max_completion_tokens' instead/,
    meet(body): void {
      body.max_completion_tokens = body.max_tokens;
      delete body.max_tokens;
    },
  },
  // Groq, which serves models whose makers demand the field.
  {
    refusal: /'reasoning_content' is unsupported/,
    meet({ messages = [] }): void {
      for (const message of messages) delete message.reasoning_content;
    },
  },
  // The last two are Mistral's, wherever its models run.
  {
    refusal: /Tool call id was .* with a length of 9/,
    meet({ messages = [] }): void {
      for (const message of messages) {
        message.tool_call_id &&= nineLettersOf(message.tool_call_id);
        for (const call of message.tool_calls ?? []) call.id = nineLettersOf(call.id);
      }
    },
  },
  {
    refusal: /Unexpected role 'user' after role 'tool'/,
    meet(body): void {
      body.messages = body.messages?.flatMap((message, index, all) =>
        message.role === 'user' && all[index - 1]?.role === 'tool'
          ? [{ role: 'assistant', content: 'Noted.' }, message]
          : message,
      );
    },
  },
];

function nineLettersOf(id: string): string {
  return /^[a-z\d]{9}$/i.test(id) ? id : createHash('sha256').update(id).digest('hex').slice(0, 9);
}

/** What one model's server has demanded. Each demand costs one refused request, and is met from then on. */
export class Demands {
  private readonly learnt = new Map<Demand, number>();

  async post(json: string, send: (json: string) => Promise<Response>): Promise<Response> {
    for (;;) {
      // Another request may learn a demand while this one is under way.
      const met = new Set(this.learnt.keys());
      try {
        return await send(met.size ? this.meetAll(json) : json);
      } catch (error) {
        const said = error instanceof Refusal && error.status === 400 ? error.body : '';
        const demand = DEMANDS.find((each) => !met.has(each) && each.refusal.test(said));
        if (!demand) throw error;
        this.learnt.set(demand, Number(demand.refusal.exec(said)?.[1]));
      }
    }
  }

  private meetAll(json: string): string {
    const body: Body = JSON.parse(json);
    for (const demand of DEMANDS) if (this.learnt.has(demand)) demand.meet(body, this.learnt.get(demand) as number);
    return JSON.stringify(body);
  }
}
