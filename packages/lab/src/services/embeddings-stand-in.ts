import type { Canned, Received } from './stand-in.ts';

/** Each is one dimension. A text's vector counts its words of each topic. */
const TOPICS = [
  /\b(?:disk|storage|volume)/gi,
  /\b(?:memory|ram)\b/gi,
  /\b(?:certificate|tls)/gi,
  /\b(?:clock|ntp)/gi,
  /\b(?:bread|recipe)/gi,
];

/** The texts of a request to `/embeddings`. */
export const inputsOf = ({ body }: Received): string[] => (JSON.parse(body) as { input: string[] }).input;

export const topicVector = (text: string): number[] => TOPICS.map((topic) => text.match(topic)?.length ?? 0);

/** For a stand-in: the reply of an OpenAI-compatible `/embeddings`, from a "model" that knows five topics. */
export function embeddingsReply(request: Received, embed = topicVector): Canned {
  const data = inputsOf(request).map((text, index) => ({ object: 'embedding', index, embedding: embed(text) }));
  return { body: { object: 'list', data } };
}
