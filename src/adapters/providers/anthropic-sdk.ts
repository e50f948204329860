// The parts of the SDK that Tutti uses. Its full client would load every other API too, which is four times the code.
import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { Messages } from '@anthropic-ai/sdk/resources/messages/messages';
import { Models } from '@anthropic-ai/sdk/resources/models';

export class Client extends BaseAnthropic {
  readonly messages = new Messages(this);
  readonly models = new Models(this);
}
