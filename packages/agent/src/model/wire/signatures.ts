import { isJsonObject } from '@bowline/kit';
import type { Message, SignedPart } from '../history.ts';

/** Where Anthropic, Bedrock, Google and OpenAI put a signature, or reasoning that only they can read. */
const SIGNATURE_KEYS = [
  'signature',
  'redactedData',
  'redactedContent',
  'thoughtSignature',
  'reasoningEncryptedContent',
];
const REFUSED_SIGNATURE =
  /invalid .?signature|bound to a different conversation|thinking.? blocks? .{0,80}cannot be modified|(?:corrupted|invalid) thought.signature|thought.signature is not valid|encrypted content .{0,120}could not be|invalid_encrypted_content/is;

/** Whether the provider signed this part of its reply. */
export function isSigned({ metadata }: SignedPart): boolean {
  const ofProviders = isJsonObject(metadata) ? Object.values(metadata).filter(isJsonObject) : [];
  return ofProviders.some((fields) => SIGNATURE_KEYS.some((key) => fields[key]));
}

/** Whether an error says that a signature was not accepted. */
export const refusesSignature = (said: string): boolean => REFUSED_SIGNATURE.test(said);

/** Takes all that is signed out of a conversation. False if there was nothing. */
export function dropSignatures(messages: readonly Message[]): boolean {
  let hadAny = false;
  for (const message of messages) {
    if (message.role !== 'assistant' || !(message.signed || message.extra)) continue;
    message.signed = undefined;
    message.extra = undefined;
    hadAny = true;
  }
  return hadAny;
}
